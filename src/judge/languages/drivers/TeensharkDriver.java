import java.io.*;
import java.lang.reflect.Method;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;

/**
 * Runs a program on one board after another, each in a new class loader, which gives it new static
 * fields. `warden/resident.rs` describes the messages. Whatever could reach the next board ends
 * the JVM instead.
 */
public class TeensharkDriver {
    static final int MOST_OUTPUT_BYTES = 1 << 20;

    /** The packages whose classes a program may use. */
    static final Pattern LIBRARY = Pattern.compile(
        "java\\.(lang(\\.invoke|\\.runtime)?|util(\\.function|\\.regex|\\.stream|\\.concurrent"
            + "(\\.atomic)?)?|io|math|text|nio\\.charset)\\.[^.]+|java\\.awt\\.Point");

    /** The names by which those packages reach what belongs to the whole JVM. */
    static final Pattern SHARED = Pattern.compile(
        "setProperty|clearProperty|getProperties|setDefault|setSecurityManager|ShutdownHook"
            + "|deleteOnExit|FileDescriptor|ClassLoader|java/lang/reflect");

    static final Map<String, byte[]> classFiles = new HashMap<>();
    static Path classes;
    static boolean endedNormally;

    static class Loader extends ClassLoader {
        Loader() {
            super(null);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (LIBRARY.matcher(name).matches()) {
                return Class.forName(name);
            }
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            byte[] bytes = classFiles.computeIfAbsent(name, TeensharkDriver::read);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static class Printed extends ByteArrayOutputStream {
        @Override
        public void write(byte[] bytes, int start, int length) {
            if (count + length > MOST_OUTPUT_BYTES) {
                giveUp();
            }
            super.write(bytes, start, length);
        }
    }

    static class Discarded extends OutputStream {
        @Override
        public void write(int ignored) {}
    }

    /** An exception would not do: the program could catch it. */
    static void giveUp() {
        Runtime.getRuntime().halt(1);
    }

    static byte[] read(String name) {
        try {
            byte[] bytes = Files.readAllBytes(classes.resolve(name.replace('.', '/') + ".class"));
            if (SHARED.matcher(new String(bytes, "ISO-8859-1")).find()) {
                giveUp();
            }
            return bytes;
        } catch (IOException outsideTheLibrary) {
            giveUp();
            return null;
        }
    }

    /** What the program prints, or null if it does not end normally. */
    static byte[] outputOn(byte[] board, String entry) throws InterruptedException {
        Printed printed = new Printed();
        System.setIn(new BufferedInputStream(new ByteArrayInputStream(board)));
        // Buffered as the JVM's own is, so that what a program fails to flush is lost here too.
        System.setOut(new PrintStream(new BufferedOutputStream(printed, 128), true));
        System.setErr(new PrintStream(new Discarded()));
        endedNormally = false;
        Thread thread = new Thread("main") {
            @Override
            public void run() {
                try {
                    Method main = new Loader().loadClass(entry).getMethod("main", String[].class);
                    main.setAccessible(true);
                    main.invoke(null, (Object) new String[0]);
                    endedNormally = Thread.activeCount() == 2;
                } catch (Throwable crash) {
                    // The cold run that follows will say what it was.
                }
            }
        };
        thread.start();
        thread.join();
        if (Thread.activeCount() > 1) {
            giveUp();
        }
        return endedNormally ? printed.toByteArray() : null;
    }

    @SuppressWarnings("deprecation") // `readLine` is right for ASCII.
    public static void main(String[] arguments) throws Exception {
        classes = Paths.get(System.getProperty("java.class.path"));
        String channel = new DataInputStream(System.in).readLine();
        DataInputStream boards =
            new DataInputStream(new BufferedInputStream(new FileInputStream(channel)));
        OutputStream replies = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
        byte[] output = {};
        while (true) {
            if (output != null) {
                replies.write(output);
            }
            replies.write((output == null ? "\0failed" : "\0ended").getBytes());
            replies.flush();
            byte[] board = new byte[Integer.parseInt(boards.readLine())];
            boards.readFully(board);
            output = outputOn(board, arguments[0]);
        }
    }
}


// Added at the end of a Java program, to record its variables. It can import nothing there.
final class TeensharkRecorder extends java.lang.Thread {
    private static final int MOST_LINES = 100000, MOST_BYTES = 6 << 20, MOST_ITEMS = 40, MOST_CALLS = 500;
    /** For each open call, the last spelling of each variable. */
    private static final java.util.ArrayDeque<java.util.Map<String, String>> LOCALS = new java.util.ArrayDeque<>();
    private static final java.util.Map<String, String> GLOBALS = new java.util.HashMap<>();
    private static final java.util.Map<Class<?>, java.lang.reflect.Field[]> FIELDS = new java.util.HashMap<>();
    private static final StringBuilder RECORD = new StringBuilder();
    private static int lines;

    static {
        Runtime.getRuntime().addShutdownHook(new TeensharkRecorder());
    }

    @Override
    public void run() {
        try (java.io.OutputStream file = new java.io.FileOutputStream("teenshark.trace")) {
            file.write(RECORD.toString().getBytes("UTF-8"));
        } catch (java.io.IOException unwritable) {
            Runtime.getRuntime().halt(1);
        }
    }

    static synchronized void enter(int line) {
        LOCALS.push(new java.util.HashMap<String, String>());
        RECORD.append('>').append(line).append('\n');
    }

    static synchronized void leave() {
        LOCALS.pop();
        RECORD.append("<\n");
    }

    static synchronized boolean line(int line) {
        RECORD.append('@').append(line).append('\n');
        if (++lines > MOST_LINES || RECORD.length() > MOST_BYTES || LOCALS.size() > MOST_CALLS) {
            RECORD.append("!\n");
            System.exit(0);
        }
        return true;
    }

    /** `variables` are names and values in turn. */
    static synchronized boolean see(Object... variables) {
        for (int at = 0; at < variables.length; at += 2) {
            String name = (String) variables[at];
            StringBuilder text = new StringBuilder();
            spell(variables[at + 1], 0, text);
            String spelt = text.toString();
            if (!spelt.equals((name.startsWith("*") ? GLOBALS : LOCALS.peek()).put(name, spelt))) {
                RECORD.append(name).append('=').append(spelt).append('\n');
            }
        }
        return true;
    }

    private static void spell(Object value, int depth, StringBuilder text) {
        if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte) {
            text.append(((Number) value).longValue()).append(' ');
        } else if (value == null || depth > 4 || text.length() > 4096) {
            text.append('_');
        } else if (value instanceof java.util.Map) {
            text.append('{');
            for (java.util.Map.Entry<?, ?> entry : ((java.util.Map<?, ?>) value).entrySet()) {
                spell(entry.getKey(), 5, text.append('('));
                spell(entry.getValue(), depth + 1, text.append(')'));
            }
            text.append('}');
        } else {
            Object items = value instanceof java.util.Collection ? ((java.util.Collection<?>) value).toArray() : value;
            text.append('[');
            if (items.getClass().isArray()) {
                int count = Math.min(MOST_ITEMS, java.lang.reflect.Array.getLength(items));
                for (int at = 0; at < count; at++) spell(java.lang.reflect.Array.get(items, at), depth + 1, text);
            } else {
                for (java.lang.reflect.Field field : fields(items.getClass())) spell(read(field, items), depth + 1, text);
            }
            text.append(']');
        }
    }

    /** Of a library's classes, only the public fields can be read, such as those of a `Point`. */
    private static java.lang.reflect.Field[] fields(Class<?> type) {
        if (!FIELDS.containsKey(type)) {
            boolean isAuthors = type.getClassLoader() == TeensharkRecorder.class.getClassLoader();
            java.util.List<java.lang.reflect.Field> own = new java.util.ArrayList<>();
            for (java.lang.reflect.Field field : isAuthors ? type.getDeclaredFields() : type.getFields()) {
                if (field.isSynthetic() || java.lang.reflect.Modifier.isStatic(field.getModifiers())) continue;
                if (isAuthors) field.setAccessible(true);
                own.add(field);
            }
            FIELDS.put(type, own.toArray(new java.lang.reflect.Field[0]));
        }
        return FIELDS.get(type);
    }

    private static Object read(java.lang.reflect.Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException hidden) {
            return null;
        }
    }
}


// Added at the end of a Java program, to record its variables. It can import nothing there.
final class TeensharkRecorder {
    private static final int MOST_BYTES = 8 << 20, MOST_ITEMS = 64, DEEPEST = 1000;
    private static final long DEADLINE = System.nanoTime() + 1_500_000_000L;
    private static final java.util.ArrayDeque<java.util.Map<String, String>> FRAMES = new java.util.ArrayDeque<>();
    private static final java.util.Map<String, String> GLOBALS = new java.util.HashMap<>();
    private static final java.util.Map<Class<?>, java.lang.reflect.Field[]> FIELDS = new java.util.HashMap<>();
    private static final java.util.Set<Class<?>> CLASSES = new java.util.LinkedHashSet<>();
    private static final StringBuilder PENDING = new StringBuilder();
    private static java.io.OutputStream trace;
    private static long written;

    static synchronized void enter(Class<?> owner, boolean isRecursive) {
        CLASSES.add(owner);
        FRAMES.push(new java.util.HashMap<>());
        PENDING.append(isRecursive ? ">r\n" : ">\n");
    }

    static synchronized void leave() {
        FRAMES.pop();
        PENDING.append("<\n");
        if (FRAMES.isEmpty()) flush();
    }

    /** `locals` are names and values in turn. */
    static synchronized void at(int line, Object... locals) {
        PENDING.append('@').append(line).append('\n');
        for (int at = 0; at < locals.length; at += 2) record((String) locals[at], locals[at + 1], FRAMES.peek());
        for (Class<?> owner : CLASSES) {
            for (java.lang.reflect.Field field : fields(owner)) {
                if (isStatic(field)) record("*".concat(field.getName()), read(field, null), GLOBALS);
            }
        }
        if (written > MOST_BYTES || FRAMES.size() > DEEPEST || System.nanoTime() > DEADLINE) {
            PENDING.append("!\n");
            flush();
            Runtime.getRuntime().halt(0);
        }
        if (PENDING.length() > 4096) flush();
    }

    private static void record(String name, Object value, java.util.Map<String, String> known) {
        StringBuilder text = new StringBuilder();
        spell(value, 0, text);
        String spelt = text.toString();
        if (!spelt.equals(known.put(name, spelt))) PENDING.append(name).append('=').append(spelt).append('\n');
    }

    private static void spell(Object value, int depth, StringBuilder text) {
        if (value instanceof Number) {
            text.append(((Number) value).longValue()).append(' ');
        } else if (value instanceof Boolean) {
            text.append((Boolean) value ? "1 " : "0 ");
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
                for (java.lang.reflect.Field field : fields(items.getClass())) {
                    if (!isStatic(field)) spell(read(field, items), depth + 1, text);
                }
            }
            text.append(']');
        }
    }

    /** Only the author's own classes are looked into. */
    private static java.lang.reflect.Field[] fields(Class<?> type) {
        if (!FIELDS.containsKey(type)) {
            boolean isAuthors = type.getClassLoader() == TeensharkRecorder.class.getClassLoader();
            FIELDS.put(type, isAuthors ? type.getDeclaredFields() : new java.lang.reflect.Field[0]);
            java.lang.reflect.AccessibleObject.setAccessible(FIELDS.get(type), true);
        }
        return FIELDS.get(type);
    }

    private static boolean isStatic(java.lang.reflect.Field field) {
        return java.lang.reflect.Modifier.isStatic(field.getModifiers());
    }

    private static Object read(java.lang.reflect.Field field, Object owner) {
        try {
            return field.isSynthetic() ? null : field.get(owner);
        } catch (IllegalAccessException hidden) {
            return null;
        }
    }

    private static void flush() {
        try {
            if (trace == null) trace = new java.io.FileOutputStream("teenshark.trace");
            trace.write(PENDING.toString().getBytes("UTF-8"));
        } catch (java.io.IOException unwritable) {
            Runtime.getRuntime().halt(1);
        }
        written += PENDING.length();
        PENDING.setLength(0);
    }
}

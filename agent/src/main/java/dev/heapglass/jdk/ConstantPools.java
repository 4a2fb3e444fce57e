package dev.heapglass.jdk;

import java.util.Set;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

/** Questions to the constant pool of a loaded class. They load no class. */
public final class ConstantPools {
    private ConstantPools() {}

    /** Whether {@code type}, which is neither an array nor a primitive, refers to a method with one of these names. */
    public static boolean mentionsMethod(Class<?> type, Set<String> names, String descriptor) {
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(type);
        for (int i = pool.getSize() - 1; i > 0; i--) {
            if (pool.getTagAt(i) == ConstantPool.Tag.NAMEANDTYPE) {
                String[] nameAndType = pool.getNameAndTypeRefInfoAt(i);
                if (descriptor.equals(nameAndType[1]) && names.contains(nameAndType[0])) {
                    return true;
                }
            }
        }
        return false;
    }
}

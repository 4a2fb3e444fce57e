package dev.heapglass.stores;

import static net.bytebuddy.jar.asm.Opcodes.AASTORE;
import static net.bytebuddy.jar.asm.Opcodes.ALOAD;
import static net.bytebuddy.jar.asm.Opcodes.ASTORE;
import static net.bytebuddy.jar.asm.Opcodes.DUP;
import static net.bytebuddy.jar.asm.Opcodes.DUP2;
import static net.bytebuddy.jar.asm.Opcodes.DUP2_X1;
import static net.bytebuddy.jar.asm.Opcodes.DUP_X2;
import static net.bytebuddy.jar.asm.Opcodes.GETFIELD;
import static net.bytebuddy.jar.asm.Opcodes.ILOAD;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESTATIC;
import static net.bytebuddy.jar.asm.Opcodes.ISTORE;
import static net.bytebuddy.jar.asm.Opcodes.POP;
import static net.bytebuddy.jar.asm.Opcodes.POP2;
import static net.bytebuddy.jar.asm.Opcodes.PUTFIELD;
import static net.bytebuddy.jar.asm.Opcodes.PUTSTATIC;
import static net.bytebuddy.jar.asm.Opcodes.SIPUSH;

import dev.heapglass.cards.Site;
import dev.heapglass.cards.Sites;
import java.util.LinkedHashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * Adds a call after each reference store of one method. The store itself stays, with its own operands, so it throws what
 * it threw, and one that throws is not reported. No branch is added, so the stack map frames hold as they are.
 */
final class StoreInstructions extends MethodVisitor {
    /** At most an empty stack gets a hook's four arguments; a store's own operands leave room for the rest. */
    private static final int EXTRA_STACK = 4;

    private static final int ARRAYCOPY_LOCALS = 3;

    private final ConstructorState constructor;
    private final Sites sites;
    private final Site.Method method;
    private final String className;
    private final int firstFreeLocal;
    private final Map<String, EarlyStore> earlyStores = new LinkedHashMap<>();
    private boolean copies;
    private int line;

    /** A store to {@code this} before {@code super(...)}. It is reported once that has returned. */
    private record EarlyStore(String field, String descriptor, int line) {}

    /** @param className as in {@code java/util/HashMap} */
    StoreInstructions(ConstructorState next, Sites sites, Site.Method method, String className, int maxLocals) {
        super(OpenedClassReader.ASM_API, next);
        this.constructor = next;
        this.sites = sites;
        this.method = method;
        this.className = className;
        this.firstFreeLocal = maxLocals;
    }

    static boolean storesReference(int opcode, String descriptor) {
        return (opcode == PUTFIELD || opcode == PUTSTATIC)
                && (descriptor.startsWith("L") || descriptor.startsWith("["));
    }

    static boolean isArraycopy(String owner, String name) {
        return name.equals("arraycopy") && owner.equals("java/lang/System");
    }

    @Override
    public void visitLineNumber(int line, Label start) {
        super.visitLineNumber(line, start);
        this.line = line;
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        if (!storesReference(opcode, descriptor)) {
            super.visitFieldInsn(opcode, owner, name, descriptor);
        } else if (opcode == PUTFIELD && !constructor.isInitialised() && owner.equals(className)) {
            super.visitFieldInsn(opcode, owner, name, descriptor);
            earlyStores.putIfAbsent(name, new EarlyStore(name, descriptor, line));
        } else {
            super.visitInsn(opcode == PUTFIELD ? DUP2 : DUP);
            super.visitFieldInsn(opcode, owner, name, descriptor);
            Site.Kind kind = opcode == PUTFIELD ? Site.Kind.PUTFIELD : Site.Kind.PUTSTATIC;
            report(kind, Site.ofField(kind, method, line, owner, name));
        }
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode != AASTORE) {
            super.visitInsn(opcode);
            return;
        }
        // From array, index, value (a i v) to two of each.
        super.visitInsn(DUP_X2); // v a i v
        super.visitInsn(POP); // v a i
        super.visitInsn(DUP2_X1); // a i v a i
        super.visitInsn(DUP2_X1); // a i a i v a i
        super.visitInsn(POP2); // a i a i v
        super.visitInsn(DUP_X2); // a i v a i v
        super.visitInsn(AASTORE);
        report(Site.Kind.AASTORE, Site.ofArray(Site.Kind.AASTORE, method, line));
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (isArraycopy(owner, name)) {
            copies = true;
            super.visitVarInsn(ISTORE, firstFreeLocal + 2);
            super.visitVarInsn(ISTORE, firstFreeLocal + 1);
            super.visitVarInsn(ASTORE, firstFreeLocal);
            loadDestination();
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            loadDestination();
            report(Site.Kind.ARRAYCOPY, Site.ofArray(Site.Kind.ARRAYCOPY, method, line));
            return;
        }
        boolean early = !constructor.isInitialised();
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (early && constructor.isInitialised() && constructor.keepsThis()) {
            for (EarlyStore store : earlyStores.values()) {
                super.visitVarInsn(ALOAD, 0);
                super.visitInsn(DUP);
                super.visitFieldInsn(GETFIELD, className, store.field(), store.descriptor());
                report(
                        Site.Kind.PUTFIELD,
                        Site.ofField(Site.Kind.PUTFIELD, method, store.line(), className, store.field()));
            }
        }
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        if (Math.max(maxStack + EXTRA_STACK, maxLocals + ARRAYCOPY_LOCALS) > 0xFFFF) {
            throw new IllegalArgumentException(method.name() + " has no room for more operands or locals");
        }
        super.visitMaxs(maxStack + EXTRA_STACK, maxLocals + (copies ? ARRAYCOPY_LOCALS : 0));
    }

    private void loadDestination() {
        super.visitVarInsn(ALOAD, firstFreeLocal);
        super.visitVarInsn(ILOAD, firstFreeLocal + 1);
        super.visitVarInsn(ILOAD, firstFreeLocal + 2);
    }

    private void report(Site.Kind kind, Site site) {
        int token = sites.add(site);
        super.visitIntInsn(SIPUSH, (short) (token >> 16));
        super.visitIntInsn(SIPUSH, (short) token);
        super.visitMethodInsn(
                INVOKESTATIC, StoreBridge.INTERNAL_NAME, StoreBridge.method(kind), StoreBridge.descriptor(kind), false);
    }
}

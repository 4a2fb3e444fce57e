package dev.heapglass.jdk;

import dev.heapglass.hook.Blocking;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Adds calls of {@link Blocking} to one method. Every original instruction stays, with its operands and its order. */
final class BlockingProbes extends MethodVisitor {
    private static final String HOOK = "dev/heapglass/hook/Blocking";
    private static final String LOCK_SUPPORT = "java/util/concurrent/locks/LockSupport";

    /** Two longs, for a relayed sleep. */
    private static final int PROBE_STACK_SLOTS = 4;

    private final String owner;
    private final String name;
    private final String descriptor;
    private final boolean relay;

    /** The hook to call before each return. */
    private @Nullable String onReturn;

    /** Where the code starts, if a throw must call that hook too. */
    private @Nullable Label guarded;

    BlockingProbes(MethodVisitor next, String owner, String name, String descriptor, boolean relay) {
        super(Opcodes.ASM9, next);
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.relay = relay;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        switch (owner) {
            case "java/lang/Thread" -> onReturn = name.equals("exit") ? "exiting" : null;
            // Before its own check of the permit, and so not as a park that a walk may nudge.
            case "java/lang/VirtualThread" -> entering(Blocking.WAIT);
            case "java/io/FileInputStream" -> {
                super.visitVarInsn(Opcodes.ALOAD, 0);
                super.visitFieldInsn(
                        Opcodes.GETFIELD, owner, JdkField.FILE_OF_STREAM.fieldName(), "Ljava/io/FileDescriptor;");
                hook("reading", "(Ljava/io/FileDescriptor;)V");
                leaveAtEveryExit();
            }
            case "sun/nio/ch/NioSocketImpl" -> {
                entering(name.equals("accept") ? Blocking.ACCEPT : Blocking.SOCKET);
                leaveAtEveryExit();
            }
            case "java/nio/channels/spi/AbstractInterruptibleChannel" -> beginOrEnd(Blocking.CHANNEL);
            case "java/nio/channels/spi/AbstractSelector" -> beginOrEnd(Blocking.SELECT);
            case LOCK_SUPPORT -> {
                if (relay && name.equals("parkNanos") && descriptor.equals("(J)V")) {
                    super.visitVarInsn(Opcodes.LLOAD, 0);
                    hook("relayed", "(J)V");
                }
            }
            default -> {}
        }
    }

    /** Channels and selectors bracket exactly the operations that may block with these two methods. */
    private void beginOrEnd(int kind) {
        if (name.equals("begin")) {
            entering(kind);
        } else {
            hook("left", "()V");
        }
    }

    private void leaveAtEveryExit() {
        onReturn = "left";
        guarded = new Label();
        super.visitLabel(guarded);
    }

    @Override
    public void visitMethodInsn(int opcode, String target, String method, String type, boolean isInterface) {
        boolean park = method.equals("park")
                && target.equals("jdk/internal/misc/Unsafe")
                && owner.startsWith("java/util/concurrent/");
        if (park) {
            entering(Blocking.PARK);
        } else if (relay && BlockingCalls.isNativeOn17(method, type)) {
            relay(method);
        } else if (owner.equals("java/lang/Object") && method.equals("wait0")) {
            entering(Blocking.WAIT);
        } else if (owner.equals("java/lang/Thread") && (method.equals("sleep0") || method.equals("sleepNanos0"))) {
            super.visitInsn(Opcodes.DUP2);
            hook("sleeping", "(J)V");
        }
        super.visitMethodInsn(opcode, target, method, type, isInterface);
        if (park) {
            hook("unparked", "()V");
        }
    }

    private void relay(String method) {
        if (method.equals("sleep")) {
            super.visitInsn(Opcodes.DUP2);
            super.visitInsn(Opcodes.ICONST_2);
            super.visitInsn(Opcodes.LUSHR);
            super.visitLdcInsn(Blocking.RELAYED_SLEEP);
            super.visitInsn(Opcodes.LOR);
        } else {
            super.visitLdcInsn(Blocking.RELAYED_WAIT);
        }
        super.visitMethodInsn(Opcodes.INVOKESTATIC, LOCK_SUPPORT, "parkNanos", "(J)V", false);
    }

    @Override
    public void visitInsn(int opcode) {
        if (onReturn != null && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
            hook(onReturn, "()V");
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        if (guarded != null) {
            // Declared last, so that the method's own handlers come first.
            Label handler = new Label();
            super.visitTryCatchBlock(guarded, handler, handler, null);
            super.visitLabel(handler);
            super.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
            hook("left", "()V");
            super.visitInsn(Opcodes.ATHROW);
        }
        super.visitMaxs(maxStack + PROBE_STACK_SLOTS, maxLocals);
    }

    private void entering(int kind) {
        super.visitIntInsn(Opcodes.BIPUSH, kind);
        hook("entering", "(I)V");
    }

    private void hook(String method, String type) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOK, method, type, false);
    }
}

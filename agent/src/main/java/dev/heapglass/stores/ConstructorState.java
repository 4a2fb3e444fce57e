package dev.heapglass.stores;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * Follows a constructor's code to tell whether {@code super(...)} or {@code this(...)} has returned. Until then the
 * verifier lets {@code this} be stored to, but not be passed to a hook. It needs no stack map frames, which old class
 * files lack. Code that it cannot follow makes it throw, so that the class is left alone.
 */
final class ConstructorState extends MethodVisitor {
    private static final int INITIALISED = -1;

    /** {@link #INITIALISED}, or else how many objects from {@code new} await their constructors, as {@code this} does. */
    private int state;

    private boolean thisOverwritten;
    private final Map<Label, Integer> atTargets = new HashMap<>();
    private final Map<Label, Set<Label>> handlersFrom = new HashMap<>();
    private final Set<Label> passedInitialised = new HashSet<>();

    ConstructorState(MethodVisitor next, boolean constructor) {
        super(OpenedClassReader.ASM_API, next);
        state = constructor ? 0 : INITIALISED;
    }

    boolean isInitialised() {
        return state == INITIALISED;
    }

    /** Whether local 0 is sure to hold {@code this}. */
    boolean keepsThis() {
        return !thisOverwritten;
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        super.visitTypeInsn(opcode, type);
        if (opcode == Opcodes.NEW && !isInitialised()) {
            state++;
        }
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (name.equals("<init>") && !isInitialised()) {
            state--;
        }
    }

    @Override
    public void visitVarInsn(int opcode, int local) {
        super.visitVarInsn(opcode, local);
        thisOverwritten |= local == 0 && opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE;
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
        super.visitTryCatchBlock(start, end, handler, type);
        if (!isInitialised()) {
            handlersFrom.computeIfAbsent(start, unused -> new HashSet<>()).add(handler);
        }
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        super.visitJumpInsn(opcode, target);
        reach(target);
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
        super.visitTableSwitchInsn(min, max, otherwise, targets);
        reach(otherwise);
        reach(targets);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
        super.visitLookupSwitchInsn(otherwise, keys, targets);
        reach(otherwise);
        reach(targets);
    }

    @Override
    public void visitLabel(Label label) {
        super.visitLabel(label);
        state = atTargets.getOrDefault(label, state);
        if (isInitialised()) {
            passedInitialised.add(label);
        }
        for (Label handler : handlersFrom.getOrDefault(label, Set.of())) {
            reach(handler);
        }
    }

    private void reach(Label... targets) {
        for (Label target : targets) {
            if (!isInitialised() && passedInitialised.contains(target)) {
                throw new IllegalArgumentException("a constructor jumps back before it has called super(...)");
            }
            atTargets.putIfAbsent(target, state);
        }
    }
}

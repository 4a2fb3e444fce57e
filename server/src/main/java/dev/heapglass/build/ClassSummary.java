package dev.heapglass.build;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** A class's supertypes, and what each of its methods uses. */
final class ClassSummary extends ClassVisitor {
    /** The superclass first. */
    final List<String> parents = new ArrayList<>();

    /** By name and descriptor. */
    final Map<String, Uses> methods = new HashMap<>();

    ClassSummary(byte[] classFile) {
        super(Opcodes.ASM9);
        ClassReader reader = new ClassReader(classFile);
        parents.add(reader.getSuperName());
        parents.addAll(List.of(reader.getInterfaces()));
        reader.accept(this, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
        Uses uses = new Uses();
        methods.put(name + type, uses);
        return uses;
    }

    /** What one method's code refers to. */
    static final class Uses extends MethodVisitor {
        final Set<Member> directCalls = new HashSet<>();
        final Set<Member> virtualCalls = new HashSet<>();
        final Set<String> instantiated = new HashSet<>();
        final Set<String> initialised = new HashSet<>();
        final Set<String> classLiterals = new HashSet<>();
        final Set<String> strings = new HashSet<>();

        private Uses() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            boolean virtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
            (virtual ? virtualCalls : directCalls).add(new Member(owner, name + type));
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String type) {
            initialised.add(owner);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            if (opcode == Opcodes.NEW) {
                instantiated.add(type);
            }
        }

        /** A lambda is an instance of the interface that the call site returns. */
        @Override
        public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
            instantiated.add(Type.getReturnType(type).getInternalName());
            for (Object argument : arguments) {
                visitLdcInsn(argument);
            }
        }

        @Override
        public void visitLdcInsn(Object constant) {
            if (constant instanceof String text) {
                strings.add(text);
            } else if (constant instanceof Type type && type.getSort() == Type.OBJECT) {
                classLiterals.add(type.getInternalName());
            } else if (constant instanceof Handle handle && handle.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
                int kind = handle.getTag();
                boolean virtual = kind == Opcodes.H_INVOKEVIRTUAL || kind == Opcodes.H_INVOKEINTERFACE;
                (virtual ? virtualCalls : directCalls)
                        .add(new Member(handle.getOwner(), handle.getName() + handle.getDesc()));
                if (kind == Opcodes.H_NEWINVOKESPECIAL) {
                    instantiated.add(handle.getOwner());
                }
            }
        }
    }
}

package dev.heapglass.stores;

import dev.heapglass.cards.Sites;
import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;

/** A first pass over a class: which methods store references, and how many locals they have. */
final class StoreSurvey extends ClassVisitor {
    private final Sites sites;
    private final Map<String, Integer> maxLocals = new HashMap<>();

    private StoreSurvey(Sites sites) {
        super(OpenedClassReader.ASM_API);
        this.sites = sites;
    }

    /**
     * The number of locals by method name and descriptor. A method that already reports to {@code sites} is left out:
     * another agent may redefine a class from bytes that it captured after our change.
     */
    static Map<String, Integer> storingMethods(ClassReader reader, Sites sites) {
        StoreSurvey survey = new StoreSurvey(sites);
        reader.accept(survey, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        return survey.maxLocals;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        return new MethodSurvey(name + descriptor);
    }

    private final class MethodSurvey extends MethodVisitor {
        private final String method;
        private boolean stores;
        private boolean reports;
        private int lastTwoShorts;

        MethodSurvey(String method) {
            super(OpenedClassReader.ASM_API);
            this.method = method;
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            stores |= StoreInstructions.storesReference(opcode, descriptor);
        }

        @Override
        public void visitInsn(int opcode) {
            stores |= opcode == Opcodes.AASTORE;
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            lastTwoShorts = lastTwoShorts << 16 | (char) operand;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            stores |= StoreInstructions.isArraycopy(owner, name);
            reports |= owner.equals(StoreBridge.INTERNAL_NAME) && sites.owns(lastTwoShorts);
        }

        @Override
        public void visitMaxs(int maxStack, int locals) {
            if (stores && !reports) {
                maxLocals.put(method, locals);
            }
        }
    }
}

package io.rebound.releases;

import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Finds the linkage errors that classes would meet on a class path. The JVM resolves a reference
 * only when its instruction first runs; this has it resolve them all.
 */
final class LinkCheck {
  private final ClassLoader loader;
  private final Set<String> faults = new TreeSet<>();

  private LinkCheck(ClassLoader loader) {
    this.loader = loader;
  }

  /** One line for each reference that fails, and for each abstract method left unimplemented. */
  static List<String> faults(List<Path> classPath, Collection<String> classNames)
      throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      // Hadoop's static initialisers load the classes that its configuration names through this.
      thread.setContextClassLoader(loader);
      LinkCheck check = new LinkCheck(loader);
      classNames.forEach(name -> check.attempt(name, () -> check.link(name)));
      return List.copyOf(check.faults);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private interface Step {
    void run() throws ReflectiveOperationException, IOException;
  }

  private void attempt(String where, Step step) {
    try {
      step.run();
    } catch (ReflectiveOperationException
        | IOException
        | LinkageError
        | TypeNotPresentException e) {
      faults.add(where + ": " + e + (e.getCause() == null ? "" : " (" + e.getCause() + ")"));
    }
  }

  private void link(String name) throws ReflectiveOperationException, IOException {
    // Initialising verifies the class, and runs the look-ups that it makes by reflection.
    Class<?> type = Class.forName(name, true, loader);
    Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    ClassNode code = new ClassNode();
    try (InputStream bytes = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      new ClassReader(bytes).accept(code, ClassReader.SKIP_DEBUG);
    }
    for (MethodNode method : code.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        attempt(name + "." + method.name, () -> resolve(lookup, instruction));
      }
    }
    if (!Modifier.isAbstract(type.getModifiers())) {
      findUnimplemented(type);
    }
  }

  private void resolve(Lookup from, AbstractInsnNode instruction)
      throws ReflectiveOperationException {
    if (instruction instanceof TypeInsnNode use) {
      resolveClass(from, use.desc);
    } else if (instruction instanceof LdcInsnNode constant) {
      resolveConstant(from, constant.cst);
    } else if (instruction instanceof FieldInsnNode field) {
      resolveField(from, field);
    } else if (instruction instanceof MethodInsnNode call) {
      resolveMethod(
          from, call.owner, call.itf, call.name, call.desc, call.getOpcode() == INVOKESTATIC);
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      signature(lambda.desc);
      for (Object argument : lambda.bsmArgs) {
        resolveConstant(from, argument);
      }
    }
  }

  private void resolveConstant(Lookup from, Object constant) throws ReflectiveOperationException {
    if (constant instanceof Type type && type.getSort() != Type.METHOD) {
      resolveClass(from, type.getInternalName());
    } else if (constant instanceof Handle target && target.getTag() >= H_INVOKEVIRTUAL) {
      resolveMethod(
          from,
          target.getOwner(),
          target.isInterface(),
          target.getName(),
          target.getDesc(),
          target.getTag() == H_INVOKESTATIC);
    }
  }

  private Class<?> resolveClass(Lookup from, String internalName)
      throws ReflectiveOperationException {
    return from.accessClass(Class.forName(internalName.replace('/', '.'), false, loader));
  }

  private void resolveField(Lookup from, FieldInsnNode field) throws ReflectiveOperationException {
    Class<?> owner = resolveClass(from, field.owner);
    Class<?> type = signature("()" + field.desc).returnType();
    if (field.getOpcode() == GETSTATIC || field.getOpcode() == PUTSTATIC) {
      from.findStaticGetter(owner, field.name, type);
    } else {
      from.findGetter(owner, field.name, type);
    }
  }

  private void resolveMethod(
      Lookup from,
      String ownerName,
      boolean onInterface,
      String name,
      String descriptor,
      boolean isStatic)
      throws ReflectiveOperationException {
    Class<?> owner = resolveClass(from, ownerName);
    if (owner.getClassLoader() != loader || owner.isArray()) {
      return; // The JDK is the same under every release.
    }
    if (owner.isInterface() != onInterface) {
      throw new IncompatibleClassChangeError(owner + " was the other kind when compiled");
    }
    MethodType type = signature(descriptor);
    if (name.equals("<init>")) {
      // A look-up refuses a protected constructor even to the subclass that calls it as super().
      int modifiers = owner.getDeclaredConstructor(type.parameterArray()).getModifiers();
      if (!Modifier.isProtected(modifiers) || owner != from.lookupClass().getSuperclass()) {
        from.findConstructor(owner, type);
      }
    } else if (isStatic) {
      from.findStatic(owner, name, type);
    } else {
      from.findVirtual(owner, name, type);
    }
  }

  private MethodType signature(String descriptor) {
    return MethodType.fromMethodDescriptorString(descriptor, loader);
  }

  private void findUnimplemented(Class<?> type) {
    // Nearest first, and interfaces last: the first method with a signature is the one that runs.
    List<Method> methods = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      methods.addAll(List.of(level.getDeclaredMethods()));
    }
    methods.addAll(List.of(type.getMethods()));
    Set<String> seen = new HashSet<>();
    for (Method method : methods) {
      if (seen.add(method.getName() + Type.getMethodDescriptor(method))
          && Modifier.isAbstract(method.getModifiers())) {
        faults.add(type.getName() + " does not implement " + method);
      }
    }
  }
}

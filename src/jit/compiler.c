#include "jit/compiler.h"

#include "jit/emitter.h"
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct Compiler {
    pthread_mutex_t lock; /* It guards all the rest. */
    LLVMOrcLLJITRef linker;
    ARRAY(LLVMTargetMachineRef) idle_machines[ISA_COUNT]; /* One serves one thread at a time, and is slow to make. */
    int names;
};

static bool succeeded(LLVMErrorRef problem, Error *error) {
    if (!problem) return true;
    char *message = LLVMGetErrorMessage(problem);
    error_set(error, "LLVM failed: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

static bool start_linker(Compiler *compiler, Error *error) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMOrcDefinitionGeneratorRef libm; /* The baseline has no instruction for floor. */
    if (!succeeded(LLVMOrcCreateLLJIT(&compiler->linker, NULL), error)) return false;
    char prefix = LLVMOrcLLJITGetGlobalPrefix(compiler->linker);
    if (!succeeded(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&libm, prefix, NULL, NULL), error))
        return false;
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(compiler->linker), libm);
    return true;
}

static LLVMTargetMachineRef create_machine(const Compiler *compiler, Isa isa) {
#ifdef __x86_64__
    const char *processor = (const char *[]){"x86-64", "x86-64-v3", "x86-64-v4"}[isa];
#else
    const char *processor = isa == ISA_BASELINE ? "generic" : "";
#endif
    const char *triple = LLVMOrcLLJITGetTripleString(compiler->linker);
    LLVMTargetRef target;
    LLVMGetTargetFromTriple(triple, &target, NULL);
    return LLVMCreateTargetMachine(target, triple, processor, "", LLVMCodeGenLevelLess, LLVMRelocPIC,
                                   LLVMCodeModelSmall);
}

/* Gives NULL if LLVM cannot start. */
static LLVMTargetMachineRef take_machine(Compiler *compiler, Isa isa, int *name, Error *error) {
    LLVMTargetMachineRef machine = NULL;
    pthread_mutex_lock(&compiler->lock);
    *name = ++compiler->names;
    if (compiler->idle_machines[isa].count)
        machine = compiler->idle_machines[isa].at[--compiler->idle_machines[isa].count];
    else if (compiler->linker || start_linker(compiler, error))
        machine = create_machine(compiler, isa);
    pthread_mutex_unlock(&compiler->lock);
    return machine;
}

/* The IR is already folded and shared, so it goes straight to the code generator. */
static LLVMMemoryBufferRef make_object(LLVMTargetMachineRef machine, const Plan *plan, int number, const char *name) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = emit_unit(context, plan, number, name);
    LLVMMemoryBufferRef object;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object)) object = NULL;
    LLVMDisposeMessage(message);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    return object;
}

static bool link_object(const Compiler *compiler, LLVMMemoryBufferRef object, const char *name, Unit *unit,
                        Error *error) {
    unit->tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(compiler->linker));
    LLVMOrcExecutorAddress address = 0;
    bool linked = succeeded(LLVMOrcLLJITAddObjectFileWithRT(compiler->linker, unit->tracker, object), error) &&
                  succeeded(LLVMOrcLLJITLookup(compiler->linker, &address, name), error);
    unit->code = (StretchCode *)address; // NOLINT(performance-no-int-to-ptr): as LLVM gives it
    return linked;
}

bool compiler_make(Compiler *compiler, const Plan *plan, int number, Unit *unit, Error *error) {
    int serial;
    LLVMTargetMachineRef machine = take_machine(compiler, plan->target.isa, &serial, error);
    if (!machine) return false;
    char name[24];
    snprintf(name, sizeof name, "unit%d", serial);
    LLVMMemoryBufferRef object = make_object(machine, plan, number, name);
    if (object && plan->program->keeps_sites) unit->sites = sites_read(object);
    pthread_mutex_lock(&compiler->lock);
    PUSH(compiler->idle_machines[plan->target.isa], machine);
    bool linked = object ? link_object(compiler, object, name, unit, error) : error_set(error, "LLVM made no code");
    pthread_mutex_unlock(&compiler->lock);
    return linked;
}

void compiler_forget(Compiler *compiler, Unit *unit) {
    free(unit->sites.at);
    if (!unit->tracker) return;
    pthread_mutex_lock(&compiler->lock);
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(unit->tracker));
    LLVMOrcReleaseResourceTracker(unit->tracker);
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(compiler->linker)));
    pthread_mutex_unlock(&compiler->lock);
}

Compiler *compiler_create(void) {
    Compiler *compiler = memory_zeroed(1, sizeof(Compiler));
    pthread_mutex_init(&compiler->lock, NULL);
    return compiler;
}

void compiler_destroy(Compiler *compiler) {
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        EACH (machine, compiler->idle_machines[isa]) LLVMDisposeTargetMachine(*machine);
        free((void *)compiler->idle_machines[isa].at);
    }
    if (compiler->linker) LLVMConsumeError(LLVMOrcDisposeLLJIT(compiler->linker));
    pthread_mutex_destroy(&compiler->lock);
    free(compiler);
}

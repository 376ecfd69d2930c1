package owners

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"proflens/model"
)

// nativeProgram is what is known of a profile's C and C++, and of all code that no other language claims.
type nativeProgram struct {
	// executable is the first binary that is neither a library nor the kernel.
	executable string
	// binaries has each binary's kind, so that its patterns are not matched again for every function.
	binaries map[string]binaryKind
	hasV8    bool
	// entersKernel is set if some stack has an entry into the kernel.
	entersKernel bool
	// hasBareKernel is set if nothing marks such an entry as the kernel's.
	hasBareKernel bool
	// hasBareBinary is set if a binary has a name and no folder, as a kernel module has in some profiles.
	hasBareBinary bool
	// kernelFunctions are known from the stacks: see WithKernelFunctions.
	kernelFunctions set
}

// A binaryKind is what a binary's path says of all the code in it.
type binaryKind struct {
	// platform is the owner of a binary that comes with a language or the system.
	platform                         model.Owner
	isLibrary, isInstalled, isKernel bool
}

var (
	sharedLibrary = regexp.MustCompile(`(?i)\.(so(\.[\d.]+)?|dylib|dll|node|pyd)$|\.framework/`)
	kernelModule  = regexp.MustCompile(`\.ko(\.\w+)?$|^\[(kernel|guest\.kernel|vdso|vsyscall|bpf)|(^|/)(vmlinu[xz]|ntoskrnl|mach_kernel)`)

	standardBinaries = []string{"libc.so", "libc-", "libm.so", "libm-", "libmvec", "libpthread", "libdl", "librt", "libstdc++", "libc++", "libgcc_s",
		"ld-musl", "libsystem_", "libSystem", "ntdll.dll", "kernel32.dll", "kernelbase.dll", "ucrtbase.dll", "vcruntime", "msvcp"}
	runtimeBinaries = []string{"ld-linux", "ld-2.", "libdyld", "dyld", "libjvm", "libjava.", "libjli", "libnio.", "libnet.", "libzip.", "libjimage", "libart.so",
		"libpython", "libruby", "libnode", "libcoreclr", "libclrjit", "coreclr.dll", "clrjit.dll", "libobjc", "libswiftCore"}
	interpreter = regexp.MustCompile(`^(node|nodejs|java|dotnet|ruby|python|php)[\d.]*(\.exe)?$`)

	// cFunctions are the functions of the C library that show most in profiles, for those that have no binary or are linked statically.
	cFunctions = setOf(`_start start_thread clone clone3 malloc calloc realloc free cfree _int_malloc _int_free _int_realloc malloc_consolidate
		sysmalloc tcache_get tcache_put unlink_chunk new_do_write buffered_vfprintf _itoa_word
		memcpy memmove memset memcmp memchr strlen strcmp strncmp strchr strcpy qsort qsort_r msort_with_tmp printf fprintf snprintf vfprintf syscall`)
	cPrefixes = []string{"_IO_", "pthread_", "_dl_", "je_", "operator new", "operator delete"}

	kernelEntries = setOf(`entry_SYSCALL_64 entry_SYSCALL_64_after_hwframe entry_SYSCALL_64_fastpath system_call_fastpath tracesys asm_exc_page_fault
		asm_sysvec_apic_timer_interrupt asm_common_interrupt apic_timer_interrupt ret_from_intr ret_from_fork ret_from_fork_asm secondary_startup_64
		secondary_startup_64_no_verify el0t_64_sync el0t_64_irq el0_sync`)
)

func isLibrary(binary string) bool { return binary != "" && sharedLibrary.MatchString(binary) }

// platformOwner returns the owner of a binary that comes with a language or the system, and nothing for any other.
func platformOwner(binary string) model.Owner {
	switch name := baseName(binary); {
	case name == "":
	case hasAnyPrefix(name, standardBinaries...):
		return model.StandardLibrary
	case hasAnyPrefix(name, runtimeBinaries...) || interpreter.MatchString(name) || strings.Contains(binary, "/lib-dynload/"):
		return model.Runtime
	}
	return ""
}

// EntersKernel reports whether a function is one by which Linux is entered. All that it calls is the kernel's.
func EntersKernel(function string) bool { return kernelEntries[function] }

// NeedsKernelFunctions reports whether the profile has kernel code that only its stacks can tell from the program's, as plain folded stacks do.
func (c *Classifier) NeedsKernelFunctions() bool {
	return c.native.hasBareKernel || c.native.entersKernel && c.native.hasBareBinary
}

// WithKernelFunctions returns a classifier that takes some functions for the kernel's.
func (c *Classifier) WithKernelFunctions(functions map[string]bool) *Classifier {
	with := *c
	with.native.kernelFunctions = functions
	return &with
}

func (p *nativeProgram) kindOf(binary string) binaryKind {
	if kind, known := p.binaries[binary]; known || binary == "" {
		return kind
	}
	return binaryKind{platform: platformOwner(binary), isLibrary: isLibrary(binary), isInstalled: isInstalled(binary), isKernel: kernelModule.MatchString(binary)}
}

func (p *nativeProgram) note(code Code) {
	p.hasV8 = p.hasV8 || strings.HasPrefix(code.Function, "v8::")
	if kernelEntries[code.Function] {
		p.entersKernel, p.hasBareKernel = true, p.hasBareKernel || !p.isKernel(code)
	}
}

func (p *nativeProgram) noteBinaries(binaries []string) {
	p.binaries = map[string]binaryKind{}
	for _, binary := range binaries {
		binary = withSlashes(binary)
		kind := p.kindOf(binary)
		p.binaries[binary] = kind
		if isFile(binary) && !kind.isLibrary && !kind.isKernel {
			p.executable = cmp.Or(p.executable, binary)
			p.hasBareBinary = p.hasBareBinary || !strings.Contains(binary, "/")
		}
	}
}

func (p *nativeProgram) isKernel(code Code) bool {
	return p.kindOf(code.Binary).isKernel || strings.HasSuffix(code.Function, "_[k]") || p.kernelFunctions[code.Function]
}

func kernelOrigin(code Code) model.Origin {
	return model.Origin{Package: cmp.Or(code.File, "kernel"), Module: "kernel", Owner: model.Kernel}
}

func (p *nativeProgram) place(code Code) model.Origin {
	namespace := namespaceOf(code.Function)
	o := model.Origin{Package: cmp.Or(namespace, code.File), Module: baseName(code.Binary), Owner: p.owner(code, namespace)}
	if o.Package == "" && o.Module != "" {
		o.Package = "[" + strings.Trim(o.Module, "[]") + "]"
	}
	return o
}

// namespaceOf returns the namespace of a C++ name. Nothing tells a class from a namespace, so it goes by the custom that classes start with a capital.
func namespaceOf(function string) string {
	name := strings.TrimPrefix(function, "(anonymous namespace)::")
	name, _, _ = strings.Cut(name, "<")
	name, _, _ = strings.Cut(name, "(")
	beforeOperator, _, _ := strings.Cut(name, "operator")
	name = name[strings.LastIndexByte(beforeOperator, ' ')+1:] // which drops a return type
	namespace := modulePath(name)
	switch first := firstParts(name, "::", 1); {
	case first == "std" || first == "__gnu_cxx":
		return first // whose classes are in lower case
	case namespace == "" && strings.Count(name, "::") > 1:
		return first
	}
	return namespace
}

func (p *nativeProgram) owner(code Code, namespace string) model.Owner {
	binary := p.kindOf(code.Binary)
	if binary.platform != "" {
		return binary.platform
	}
	inGlibc := code.File == "" || containsAny(code.File, "sysdeps/", "glibc", "/malloc/", "/nptl/", "/csu/")
	switch {
	case strings.HasPrefix(code.Function, "__rust_"), strings.HasSuffix(code.Function, "@plt"): // @plt marks the linker's stub for a library's function
		return model.Runtime
	case namespace == "std" || namespace == "__gnu_cxx" || namespace == "__cxxabiv1" || containsAny(code.File, "/include/c++/", "/bits/", "/lib/gcc/", "/lib/clang/"),
		inGlibc && !binary.isLibrary && isOfCLibrary(code.Function):
		return model.StandardLibrary
	case p.hasV8 && hasAnyPrefix(code.Function, "v8::", "node::", "Builtins_", "uv_"):
		return model.Runtime
	case code.File != "" && containsAny("/"+code.File, "/usr/include/", "/usr/local/include/", "/third_party/", "/third-party/", "/external/", "/vendor/", "/_deps/", "/include/boost/", "/vcpkg", "/.conan"),
		binary.isLibrary && binary.isInstalled:
		return model.Dependencies
	case code.File == "" && isPlaceholder(code.Function) && !isFile(code.Binary):
		return model.UnknownOwner
	}
	return model.Program
}

// isOfCLibrary goes by a name alone. C keeps two leading underscores for its implementation, but Python's __init__ is anybody's.
func isOfCLibrary(function string) bool {
	return cFunctions[function] || hasAnyPrefix(function, cPrefixes...) || strings.HasPrefix(function, "__") && !strings.Contains(function[2:], "__") ||
		strings.HasPrefix(function, "__GI_")
}

// isPlaceholder reports whether a name only stands for frames that the profiler could not name.
func isPlaceholder(function string) bool {
	return function == "" || hasAnyPrefix(function, "0x", "[", "<", "(", "?") && !strings.Contains(function, "::")
}

// isFile is false for no binary, and for memory that only has a name, such as that of compiled scripts.
func isFile(binary string) bool {
	return binary != "" && !hasAnyPrefix(binary, "[", "//anon", "/memfd:", "/dev/") && !strings.HasSuffix(binary, ".map")
}

var nativeExtensions = setOf(`.c .h .cc .cpp .cxx .hpp .hh .m .mm .swift .zig .rs .go`)

func isNativeSource(file string) bool { return nativeExtensions[path.Ext(file)] }

// isInstalled reports whether a library lies where the system or a package manager puts them. One that is known only by its name is taken for such.
func isInstalled(library string) bool {
	return !strings.Contains(library, "/") || hasAnyPrefix(library, "/usr/", "/lib", "/System/", "/system/", "/apex/", "/opt/homebrew/", "/nix/store/") ||
		containsAny(strings.ToLower(library), "-packages/", "/node_modules/", "/gems/", "conda", "/windows/")
}

package owners

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode"

	"proflens/model"
)

// rustProgram is what is known of a profile's Rust code.
type rustProgram struct {
	present bool
	// mainCrate has the function main.
	mainCrate string
	// binaryCrate is the crate that the executable is named after.
	binaryCrate string
	// crates counts the functions of the names that might be crates.
	crates tally
}

var (
	rustStandardCrates = setOf(`std core alloc collections test proc_macro panic_unwind compiler_builtins std_detect`)
	// rustModules are the top modules of the crates core and alloc, and the primitive types that have methods there.
	rustModules = setOf(`alloc any array ascii borrow boxed cell char clone cmp collections convert core_arch default error f32 f64
		ffi fmt future hash hint intrinsics iter marker mem net num ops option panic panicking pin ptr range raw_vec rc result slice
		str string sync task time tuple unicode vec`)

	rustPrimitives = setOf(`u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char str`)
	// buildHash ends the name of a test or a benchmark.
	buildHash = regexp.MustCompile(`-[\da-f]{16}$`)
	// crateFolder matches the folder of a crate from a registry, or of one that the standard library is built with.
	crateFolder = regexp.MustCompile(`(?:^|/)([\w-]+?)-\d+\.\d+\.\d+[^/]*/`)
	// rustLibraryFolder matches the standard library's own source.
	rustLibraryFolder = regexp.MustCompile(`(?:^|/)library/(\w+)/(?:src|crates)/`)
)

// rustPath returns the path that says where a function is defined. For <T as Trait>::f that is
// the type's. It is the trait's where the type has none, or is of the standard library and the trait is not.
func rustPath(function string) string {
	if !strings.HasPrefix(function, "<") {
		return function[:strings.IndexAny(function+"<", "<( ")]
	}
	pathAt := func(text string) string {
		text = strings.TrimLeft(text, "<&*[(")
		for _, word := range []string{"mut ", "const ", "dyn ", "impl "} {
			text = strings.TrimPrefix(text, word)
		}
		return text[:strings.IndexAny(text+">", "<>( ,;]")]
	}
	typePath, traitPath := pathAt(function), ""
	if at := strings.LastIndex(function, " as "); at >= 0 {
		traitPath = pathAt(function[at+len(" as "):])
	}
	if !strings.Contains(typePath, "::") || rustStandardCrates[firstParts(typePath, "::", 1)] && !rustStandardCrates[firstParts(traitPath, "::", 1)] {
		return cmp.Or(traitPath, typePath) + "::"
	}
	return typePath + "::"
}

// modulePath returns the leading parts of a path that name modules or namespaces: those in lower case, before the function's own name.
func modulePath(qualified string) string {
	qualified, _, _ = strings.Cut(qualified, "::{") // a closure is in its function's module
	end := 0
	for {
		length := strings.Index(qualified[end:], "::")
		if length <= 0 || !unicode.IsLower(rune(qualified[end])) && qualified[end] != '_' {
			return qualified[:max(end-len("::"), 0)]
		}
		end += length + len("::")
	}
}

func (p *rustProgram) note(code Code) {
	crate, rest, nested := strings.Cut(strings.TrimPrefix(code.Function, "<"), "::")
	if (rest == "main" || strings.HasPrefix(rest, "main::h")) && crate > p.mainCrate {
		p.mainCrate = crate
	}
	if nested && code.File == "" {
		p.crates.add(crate)
	}
	module, _, deeper := strings.Cut(rest, "::")
	isStandard := nested && deeper && code.File == "" && ((crate == "core" || crate == "alloc") && rustModules[module] || crate == "std" && module == "rt")
	p.present = p.present || isStandard || strings.HasSuffix(code.File, ".rs")
}

func (p *rustProgram) place(code Code, native *nativeProgram) (model.Origin, bool) {
	if !p.present || code.File != "" && path.Ext(code.File) != ".rs" {
		return model.Origin{}, false
	}
	module := modulePath(rustPath(code.Function))
	if code.File == "" && (module == "" || native.kindOf(code.Binary).platform != "") {
		return model.Origin{}, false
	}
	if rustPrimitives[module] {
		module = "core::" + module
	}
	crate, owner := crateOfFile(code.File)
	if module == "" { // debug information gives inlined functions without their path
		module = crate
	}
	o := model.Origin{Package: cmp.Or(module, code.File), Module: firstParts(module, "::", 1), Owner: owner}
	switch {
	case o.Module == "__rustc": // the allocator's entry points
		o.Module, o.Owner = "std", model.Runtime
	case rustStandardCrates[o.Module]:
		o.Owner = model.StandardLibrary
	case o.Module != "" && o.Module == p.mainCrate:
		o.Owner = model.Program
	case o.Owner != "":
	case o.Module == "hashbrown": // the standard library's HashMap
		o.Owner = model.StandardLibrary
	case strings.Contains(code.File, "/") || o.Module == p.binaryCrate || p.mainCrate != "" && strings.HasPrefix(o.Module, p.mainCrate+"_"):
		o.Module, o.Owner = cmp.Or(o.Module, p.mainCrate, p.binaryCrate), model.Program
	case p.mainCrate != "" || p.crates[p.binaryCrate] > 0 || IsProfiler(code.Function):
		o.Owner = model.Dependencies
	default:
		o.Owner = model.UnknownOwner
	}
	return o, true
}

func crateOfBinary(binary string) string {
	return strings.ReplaceAll(buildHash.ReplaceAllString(baseName(binary), ""), "-", "_")
}

// crateOfFile knows the folders that rustc and cargo keep other people's code in. For any other file it returns nothing.
func crateOfFile(file string) (crate string, owner model.Owner) {
	if match := rustLibraryFolder.FindStringSubmatch(file); match != nil && rustStandardCrates[match[1]] {
		return match[1], model.StandardLibrary
	}
	if match := crateFolder.FindStringSubmatch(file); match != nil {
		crate = strings.ReplaceAll(match[1], "-", "_")
	}
	switch {
	case hasAnyPrefix(file, "/rustc/", "/rust/deps/", "/cargo/registry/") || crate == "hashbrown" && strings.Contains(file, "/vendor/"):
		return crate, model.StandardLibrary
	case containsAny(file, "/registry/src/", "/git/checkouts/", "/vendor/"):
		return crate, model.Dependencies
	}
	return "", ""
}

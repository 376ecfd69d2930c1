package owners

import (
	"debug/buildinfo"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	gomodule "golang.org/x/mod/module"

	"proflens/model"
)

// goProgram is what is known of a profile's Go code.
type goProgram struct {
	// present is set once a name leaves no doubt that there is some.
	present bool
	// mainFile is a file of package main.
	mainFile string
	// tested is the module of a test file in the module cache. Only the tests of the module under test are compiled.
	tested string
	// folders has a folder for each module that is built from one, rather than from the module cache.
	folders map[string]string
	// cached counts the functions of each module in the module cache.
	cached tally
	// main is the module of package main.
	main string
	// modules are those in the binary's build information, the main one first.
	modules []string
}

const goStandardModule = "std"

var (
	// goPackages are the packages of the standard library whose import path has one element.
	goPackages = setOf(`bufio bytes cmp context crypto embed encoding errors expvar flag fmt hash html image io iter log maps
		math mime net os path plugin reflect regexp runtime slices sort strconv strings sync syscall testing time unicode unique weak`)
	// goFolders are the first elements of its longer paths.
	goFolders = setOf(`archive compress container crypto database debug encoding go hash html image index internal io log
		math mime net os path regexp runtime sync testing text time unicode vendor`)
	// goHosts have an owner and a repository in each module's path.
	goHosts = setOf(`github.com gitlab.com bitbucket.org golang.org codeberg.org git.sr.ht`)

	majorVersion = regexp.MustCompile(`^/v\d+(/|$)`)
)

func isGoFile(file string) bool {
	return strings.HasSuffix(file, ".go") || strings.HasSuffix(file, ".s")
}

// goImportPath splits a name such as net/http.(*conn).serve. The path is empty if the name has no such form.
func goImportPath(function string) (importPath, symbol string) {
	end := strings.IndexAny(function, "[(< :")
	if end < 0 {
		end = len(function)
	}
	last := strings.LastIndexByte(function[:end], '/') + 1
	dot := strings.IndexByte(function[last:end], '.')
	if dot <= 0 || last+dot == len(function)-1 {
		return "", ""
	}
	// The linker escapes the dots of a path's last element, as in gopkg.in/yaml%2ev3.
	importPath = strings.ReplaceAll(function[:last+dot], "%2e", ".")
	if _, vendored, found := strings.Cut(importPath, "/vendor/"); found && !strings.HasPrefix(importPath, "cmd/") { // as before modules
		importPath = vendored
	}
	return importPath, function[last+dot+1:]
}

// isGoStandard reports whether the go command keeps an import path for the standard library.
func isGoStandard(importPath string) bool {
	first, _, nested := strings.Cut(importPath, "/")
	// Java has packages such as io/netty too, but the last element is then a class.
	return nested && goFolders[first] && importPath == strings.ToLower(importPath) || !nested && goPackages[first]
}

// IsUnmistakablyGoStandard reports whether a function is of Go's standard library, by a name that other languages would hardly spell so.
func IsUnmistakablyGoStandard(function string) bool {
	importPath, symbol := goImportPath(function)
	return isGoStandard(importPath) && (importPath == "runtime" || strings.Contains(importPath, "/") || symbol[0] == '(' || unicode.IsUpper(rune(symbol[0])))
}

// IsGoStandard reports whether a function that is known to be Go's is of its standard library.
func IsGoStandard(function string) bool {
	importPath, _ := goImportPath(function)
	return isGoStandard(importPath)
}

func (g *goProgram) note(code Code) {
	if !strings.HasSuffix(code.File, ".go") {
		g.present = g.present || code.File == "" && (code.Function == "main.main" || IsUnmistakablyGoStandard(code.Function))
		return
	}
	g.present = true
	fileModule, cached := cachedModule(code.File)
	if cached {
		g.cached.add(fileModule)
	}
	if cached && strings.HasSuffix(code.File, "_test.go") {
		g.tested = max(g.tested, fileModule)
	}
	importPath, _ := goImportPath(code.Function)
	if importPath == "main" && (g.mainFile == "" || code.File < g.mainFile) {
		g.mainFile = code.File
	} else if module := guessGoModule(importPath); !cached && !strings.Contains(code.File, "/vendor/") && importPath != "" && importPath != "main" && !isGoStandard(importPath) {
		if folder, found := strings.CutSuffix(path.Dir(code.File), importPath[len(module):]); found {
			if g.folders == nil {
				g.folders = map[string]string{}
			}
			g.folders[module] = folder
		}
	}
}

// readBuildInfo takes the modules from the profiled binary, if that is still on this machine.
func (g *goProgram) readBuildInfo(binary string) {
	// A path that starts with two slashes would have Windows ask another machine.
	if !g.present || !filepath.IsAbs(binary) || strings.HasPrefix(binary, "//") {
		return
	}
	if file, err := os.Stat(binary); err != nil || !file.Mode().IsRegular() {
		return
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil || info.Main.Path == "" {
		return
	}
	g.modules = []string{info.Main.Path}
	for _, dependency := range info.Deps {
		g.modules = append(g.modules, dependency.Path)
	}
}

func (g *goProgram) place(code Code) (model.Origin, bool) {
	if !g.present || !isGoFile(code.File) && code.File != "" && code.File != "<autogenerated>" {
		return model.Origin{}, false
	}
	importPath, _ := goImportPath(code.Function)
	if importPath == "" || importPath == "type" { // the compiler writes type..eq.T for a type's comparison
		importPath = packageOfGoAssembly(code)
	}
	if importPath == "" || code.File == "" && (isLibrary(code.Binary) || gccClone.MatchString(code.Function)) {
		return model.Origin{}, false
	}
	o := model.Origin{Package: importPath}
	switch {
	case importPath == "runtime" || hasAnyPrefix(importPath, "runtime/internal/", "internal/runtime/", "runtime/cgo"):
		o.Module, o.Owner = goStandardModule, model.Runtime
	case isGoStandard(importPath):
		o.Module, o.Owner = goStandardModule, model.StandardLibrary
	case importPath == "main":
		o.Module, o.Owner = g.main, model.Program
	default:
		o.Module, o.Owner = g.moduleOf(importPath, code.File)
	}
	return o, true
}

// goAssembly are functions of the runtime whose symbols have no package.
var goAssembly = setOf(`gcWriteBarrier aeshashbody memeqbody cmpbody indexbody indexbytebody countbody callRet gogo gosave_systemstack_switch setg_gcc`)

// gccClone matches the names that a C compiler gives to copies of a function, which look like Go's.
var gccClone = regexp.MustCompile(`\.(cold|isra|part|constprop|lto_priv)\b`)

func packageOfGoAssembly(code Code) string {
	if folder, found := below(path.Dir(code.File), "src"); found && isGoFile(code.File) && isGoStandard(folder) {
		return folder
	}
	if goAssembly[code.Function] || hasAnyPrefix(code.Function, "type:", "type..", "go:") {
		return "runtime"
	}
	return ""
}

func (g *goProgram) moduleOf(importPath, file string) (string, model.Owner) {
	module, cached := cachedModule(file)
	if !cached || !within(importPath, module) {
		module = g.builtModule(importPath)
	}
	_, vendored := below(file, "vendor")
	_, external := below(file, "external") // as Bazel has them
	switch {
	case guessGoRepository(module) == guessGoRepository(g.main) && !vendored || len(g.modules) > 0 && module == g.modules[0]:
		return module, model.Program
	// A closure has the file of the function that it was inlined from, so the module's other functions count too.
	case cached || vendored || external || g.cached[module] > 0:
		return module, model.Dependencies
	case isGoFile(file) || !strings.Contains(firstParts(importPath, "/", 1), "."):
		return module, model.Program
	case slices.Contains(g.modules, module) || g.folders[module] == "" && len(g.folders) > 0:
		return module, model.Dependencies
	case g.folders[module] != "":
		return module, model.Program
	}
	return module, model.UnknownOwner // without paths or a binary, nothing tells the program's module from the others
}

// builtModule returns the longest module of the build information that holds a package, or else a guess.
func (g *goProgram) builtModule(importPath string) (module string) {
	for _, known := range g.modules {
		if len(known) > len(module) && within(importPath, known) {
			module = known
		}
	}
	if module == "" {
		return guessGoModule(importPath)
	}
	return module
}

// mainModule returns the module of package main, whose symbols do not say which that is.
func (g *goProgram) mainModule() string {
	if module, cached := cachedModule(g.mainFile); cached { // as after go install PATH@VERSION
		return module
	}
	if g.tested != "" {
		return g.tested
	}
	found := ""
	for module, folder := range g.folders {
		if within(g.mainFile, folder) && (found == "" || len(folder) > len(g.folders[found]) || len(folder) == len(g.folders[found]) && module < found) {
			found = module
		}
	}
	switch {
	case len(g.modules) > 0 && (found == "" || within(g.modules[0], found)):
		return g.modules[0]
	case found == "":
		return "main"
	}
	return found
}

func within(child, parent string) bool {
	rest, found := strings.CutPrefix(child, parent)
	return found && (rest == "" || rest[0] == '/')
}

// cachedModule reads a module's path out of a file's, which has the form MODULE@VERSION/… in the module cache and under -trimpath.
func cachedModule(file string) (module string, found bool) {
	module, _, found = strings.Cut(file, "@v")
	if rest, inCache := below(module, "mod"); inCache && strings.Contains(firstParts(rest, "/", 1), ".") {
		module = rest
	}
	if !found {
		return "", false
	}
	// The cache writes a capital letter as an exclamation mark and the small letter; -trimpath does not.
	if plain, err := gomodule.UnescapePath(module); err == nil {
		module = plain
	}
	return module, true
}

// guessGoRepository goes by the usual forms of import paths. One repository may hold several modules.
func guessGoRepository(importPath string) string {
	switch host := firstParts(importPath, "/", 1); {
	case goHosts[host], host == "gopkg.in" && !strings.Contains(firstParts(importPath, "/", 2)[len(host):], "."):
		return firstParts(importPath, "/", 3)
	case strings.Contains(host, "."):
		return firstParts(importPath, "/", 2)
	default:
		return host
	}
}

func guessGoModule(importPath string) string {
	repository := guessGoRepository(importPath)
	return repository + strings.TrimSuffix(majorVersion.FindString(importPath[len(repository):]), "/")
}

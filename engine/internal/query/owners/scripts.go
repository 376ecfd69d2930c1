package owners

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"proflens/engine/internal/support/python"
	"proflens/model"
)

// scriptProgram is what is known of a profile's JavaScript, Python, Ruby and PHP. Their files say whose code they are.
type scriptProgram struct {
	hasJavaScript, hasPython, hasRubyOrPHP bool
	inBrowser, hasOwnCode                  bool
	// root is the folder that holds the program's own files, apart from those under a folder such as src.
	root string
	// shortened has the Python packages whose paths the profiler has cut, so that they may be installed ones. It is true for those with a main function.
	shortened map[string]bool
	// installed counts the functions of each installed package, with those of the packages installed within it.
	installed        tally
	largestInstalled string
}

var (
	javaScriptExtensions = setOf(`.js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .wasm .html`)
	// pythonLibraries are widely used packages. py-spy cuts site-packages from a path, and then only the name can tell.
	pythonLibraries = setOf(`numpy pandas scipy sklearn matplotlib torch tensorflow jax PIL requests urllib3 aiohttp httpx django flask werkzeug
		jinja2 fastapi starlette pydantic sqlalchemy psycopg psycopg2 redis celery gunicorn uvicorn gevent boto3 botocore yaml _pytest pluggy click rich`)

	gemVersion = regexp.MustCompile(`-[\da-f][\w.]*(-.*)?$`)
)

func isWebAddress(file string) bool {
	return hasAnyPrefix(file, "http://", "https://", "chrome-extension://", "moz-extension://")
}

// placeScript goes by a file alone. It leaves the module of the program's own files empty.
func placeScript(file string) (o model.Origin, isScript bool) {
	file = strings.TrimPrefix(file, "file://")
	switch extension := path.Ext(file); {
	case javaScriptExtensions[extension] || strings.HasPrefix(file, "node:") || isWebAddress(file):
		return placeJavaScript(file), true
	case extension == ".py" || extension == ".pyx" || strings.HasPrefix(file, "<frozen "):
		return placePython(file), true
	case extension == ".rb" || strings.HasPrefix(file, "<internal:") || file == "<cfunc>":
		return placeRuby(file), true
	case extension == ".php" || file == "php:internal":
		return placePHP(file), true
	}
	return o, false
}

func placeJavaScript(file string) model.Origin {
	if rest, found := below(file, "node_modules"); found {
		parts := 1
		if strings.HasPrefix(rest, "@") {
			parts = 2
		}
		return model.Origin{Package: rest, Module: firstParts(rest, "/", parts), Owner: model.Dependencies}
	}
	if hasAnyPrefix(file, "node:", "internal/") {
		return model.Origin{Package: file, Module: "node", Owner: model.StandardLibrary}
	}
	if strings.HasPrefix(file, "native ") { // as older V8 names its own scripts
		return model.Origin{Package: file, Module: "V8", Owner: model.StandardLibrary}
	}
	o := model.Origin{Package: file, Owner: model.Program}
	if isWebAddress(file) {
		o.Package, _, _ = strings.Cut(file, "?")
		_, address, _ := strings.Cut(file, "://")
		if o.Module = firstParts(address, "/", 1); !strings.HasPrefix(file, "http") {
			o.Owner = model.Dependencies
		}
	}
	return o
}

func placePython(file string) model.Origin {
	installed := func(rest string) model.Origin {
		return model.Origin{Package: rest, Module: strings.TrimSuffix(firstParts(rest, "/", 1), ".py"), Owner: model.Dependencies}
	}
	for _, folder := range []string{"site-packages", "dist-packages"} {
		if rest, found := below(file, folder); found {
			return installed(rest)
		}
	}
	standard := model.Origin{Package: file, Module: "std", Owner: model.StandardLibrary}
	for _, folder := range []string{"lib", "lib64"} {
		if at := strings.Index(file, "/"+folder+"/python"); at >= 0 {
			_, standard.Package, _ = strings.Cut(file[at+len(folder)+2:], "/")
			return standard
		}
	}
	if rest, onWindows := below(file, "Lib"); onWindows && python.InLibrary(rest) {
		standard.Package = rest
		return standard
	}
	switch {
	case strings.HasPrefix(file, "<frozen ") || python.InLibrary(file):
		return standard
	case pythonLibraries[firstParts(file, "/", 1)]:
		return installed(file)
	}
	return model.Origin{Package: file, Owner: model.Program}
}

func placeRuby(file string) model.Origin {
	if rest, found := below(file, "gems"); found {
		return model.Origin{Package: rest, Module: gemVersion.ReplaceAllString(firstParts(rest, "/", 1), ""), Owner: model.Dependencies}
	}
	if strings.HasPrefix(file, "<") || strings.Contains(file, "/lib/ruby/") {
		return model.Origin{Package: file, Module: "std", Owner: model.StandardLibrary}
	}
	return model.Origin{Package: file, Owner: model.Program}
}

func placePHP(file string) model.Origin {
	if rest, found := below(file, "vendor"); found {
		return model.Origin{Package: rest, Module: firstParts(rest, "/", 2), Owner: model.Dependencies}
	}
	if file == "php:internal" {
		return model.Origin{Package: file, Module: "std", Owner: model.StandardLibrary}
	}
	return model.Origin{Package: file, Owner: model.Program}
}

func (p *scriptProgram) note(code Code) {
	o, isScript := placeScript(code.File)
	if !isScript {
		return
	}
	switch path.Ext(code.File) {
	case ".py":
		p.hasPython = true
	case ".rb", ".php":
		p.hasRubyOrPHP = true
	default:
		p.hasJavaScript = p.hasJavaScript || !hasAnyPrefix(code.File, "<", "php:")
	}
	p.inBrowser = p.inBrowser || isWebAddress(code.File) || path.Ext(code.File) == ".html"
	p.hasOwnCode = p.hasOwnCode || o.Owner == model.Program
	switch top := shortenedPackage(o); {
	case o.Owner == model.Dependencies:
		p.installed.add(outermostPackage(code.File, o))
	case o.Module != "" || projectOf(o.Package) != "":
	case top != "":
		if p.shortened == nil {
			p.shortened = map[string]bool{}
		}
		p.shortened[top] = p.shortened[top] || firstParts(code.Function, " ", 1) == "main" || path.Base(code.File) == "__main__.py"
	case p.root == "":
		p.root = path.Dir(o.Package)
	default:
		for !within(o.Package, p.root) && p.root != path.Dir(p.root) {
			p.root = path.Dir(p.root)
		}
	}
}

// outermostPackage returns the npm package that a file is installed under, as a global tool's dependencies are under the tool.
func outermostPackage(file string, o model.Origin) string {
	if _, rest, found := strings.Cut(file, "/node_modules/"); found && strings.Contains(rest, "/node_modules/") && !strings.HasPrefix(rest, ".") {
		return placeJavaScript("node_modules/" + rest[:strings.Index(rest, "/node_modules/")]).Module
	}
	return o.Module
}

// shortenedPackage returns the top-level package of a Python file whose path starts there, as py-spy writes them.
func shortenedPackage(o model.Origin) string {
	top, _, nested := strings.Cut(o.Package, "/")
	if !nested || path.Ext(o.Package) != ".py" || strings.ContainsAny(top, ".:") || sourceFolders[top] {
		return ""
	}
	return top
}

var sourceFolders = setOf(`src lib dist build bin`)

// projectOf returns the name of the folder above the first one such as src, if a path has one.
func projectOf(file string) string {
	folders := strings.Split(path.Dir(file), "/")
	if at := slices.IndexFunc(folders, func(folder string) bool { return sourceFolders[folder] }); at > 0 && folders[at-1] != "usr" && folders[at-1] != "var" {
		return folders[at-1]
	}
	return ""
}

func (p *scriptProgram) place(code Code) (model.Origin, bool) {
	o, isScript := placeScript(code.File)
	switch {
	case !isScript:
		return p.placeBuiltIn(code)
	case o.Module == "":
		o.Module, o.Owner = p.ownModule(o)
	case o.Owner == model.Dependencies && !p.hasOwnCode && o.Module == p.largestInstalled:
		o.Owner = model.Program // a profile with no other code is of that package itself
	}
	return o, true
}

// ownModule names the module of a file that is not known to be installed, after its project's folder.
func (p *scriptProgram) ownModule(o model.Origin) (string, model.Owner) {
	switch project, top := projectOf(o.Package), shortenedPackage(o); {
	case project != "":
		return project, model.Program
	case top != "" && !p.shortened[top] && len(p.shortened) > 1:
		return top, model.UnknownOwner
	case top == "" && p.root != "." && p.root != "/" && p.root != "":
		return path.Base(p.root), model.Program
	}
	return strings.TrimSuffix(firstParts(strings.TrimPrefix(o.Package, "/"), "/", 1), path.Ext(o.Package)), model.Program
}

// placeBuiltIn places the functions that an interpreter has no file for.
func (p *scriptProgram) placeBuiltIn(code Code) (model.Origin, bool) {
	builtIn, bare := model.Origin{Package: "built-in functions", Module: "std", Owner: model.StandardLibrary}, code.File == "" && code.Binary == ""
	engine := "node"
	if p.inBrowser {
		engine = "browser"
	}
	switch {
	case v8States[code.Function] || p.hasJavaScript && (strings.HasPrefix(code.File, "extensions::") || code.File == "" && strings.HasSuffix(code.Binary, ".map")):
		return model.Origin{Package: "V8", Module: engine, Owner: model.Runtime}, true
	case p.hasJavaScript && bare:
		builtIn.Module = engine
		return builtIn, true
	}
	return builtIn, p.hasPython && (code.File == "~" || hasAnyPrefix(code.Function, "<built-in ", "<method '")) || p.hasRubyOrPHP && bare
}

var v8States = set{"(root)": true, "(program)": true, "(idle)": true, "(garbage collector)": true}

package owners

import (
	"path"
	"regexp"
	"strings"

	"proflens/engine/internal/support/python"
	"proflens/model"
)

// scriptProgram is what is known of a profile's JavaScript, Python, Ruby and PHP. Their files say whose code they are.
type scriptProgram struct {
	hasJavaScript, hasPython bool
	// root is the folder that holds all of the program's own files, and hasOwnCode is set if there are any.
	root       string
	hasOwnCode bool
	// installed counts the functions of each installed package.
	installed tally
}

var (
	javaScriptExtensions = setOf(`.js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .wasm`)
	// pythonLibraries are widely used packages. py-spy cuts site-packages from a path, and then only the name can tell.
	pythonLibraries = setOf(`numpy pandas scipy sklearn matplotlib torch tensorflow jax PIL requests urllib3 aiohttp httpx django flask werkzeug
		jinja2 fastapi starlette pydantic sqlalchemy psycopg psycopg2 redis celery gunicorn uvicorn gevent boto3 botocore yaml _pytest pluggy click`)

	// perfMapScript matches how V8 and CPython name a function for perf: "JS:*parse /app/a.js:3:9" and "py::parse:/app/a.py".
	perfMapScript = regexp.MustCompile(`^(?:(?:JS|LazyCompile|Function|Script|Eval|InterpretedFunction):\S* ?(?:.* )?(\S+?)(?::\d+){1,2}|py::.*?:(.+))$`)
	gemVersion    = regexp.MustCompile(`-[\da-f][\w.]*(-.*)?$`)
)

func scriptFromPerfMap(code Code) Code {
	if hasAnyPrefix(code.Function, "JS:", "LazyCompile:", "Function:", "Script:", "Eval:", "InterpretedFunction:", "py::") {
		if match := perfMapScript.FindStringSubmatch(code.Function); match != nil {
			code.File = match[1] + match[2]
		}
	}
	return code
}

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
	switch {
	case !isScript:
		return
	case o.Owner == model.Dependencies:
		p.installed.add(o.Module)
	case o.Owner == model.Program && o.Module == "" && !p.hasOwnCode:
		p.root, p.hasOwnCode = path.Dir(o.Package), true
	case o.Owner == model.Program && o.Module == "":
		for !within(o.Package, p.root) && p.root != path.Dir(p.root) {
			p.root = path.Dir(p.root)
		}
	}
	switch path.Ext(code.File) {
	case ".py":
		p.hasPython = true
	case ".rb", ".php":
	default:
		p.hasJavaScript = p.hasJavaScript || !strings.HasPrefix(code.File, "<")
	}
}

// ownModule names the program's own files after their folder, or after the one above a folder such as src.
func (p *scriptProgram) ownModule(file string) string {
	root := p.root
	for sourceFolders[path.Base(root)] {
		root = path.Dir(root)
	}
	if root == "." || root == "/" {
		return strings.TrimSuffix(firstParts(strings.TrimPrefix(file, "/"), "/", 1), path.Ext(file))
	}
	return path.Base(root)
}

var sourceFolders = setOf(`src lib dist build bin`)

func (p *scriptProgram) place(code Code) (model.Origin, bool) {
	o, isScript := placeScript(code.File)
	switch {
	case !isScript:
		return p.placeBuiltIn(code)
	case o.Module == "":
		o.Module = p.ownModule(o.Package)
	case o.Owner == model.Dependencies && !p.hasOwnCode && o.Module == p.installed.largest():
		o.Owner = model.Program // a profile with no other code is of that package itself
	}
	return o, true
}

// placeBuiltIn places the functions that an interpreter has no file for.
func (p *scriptProgram) placeBuiltIn(code Code) (model.Origin, bool) {
	fromPerfMap := strings.HasSuffix(code.Binary, ".map")
	switch {
	case p.hasPython && (code.File == "~" || hasAnyPrefix(code.Function, "<built-in ", "<method '")):
		return model.Origin{Package: "builtins", Module: "std", Owner: model.StandardLibrary}, true
	case v8States[code.Function] || p.hasJavaScript && code.File == "" && fromPerfMap:
		return model.Origin{Package: "V8", Module: "node", Owner: model.Runtime}, true
	case p.hasJavaScript && code.File == "" && code.Binary == "":
		return model.Origin{Package: "built-in functions", Module: "node", Owner: model.StandardLibrary}, true
	}
	return model.Origin{}, false
}

var v8States = set{"(root)": true, "(program)": true, "(idle)": true, "(garbage collector)": true}

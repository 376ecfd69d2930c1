package source

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"proflens/engine/internal/support/javaname"
	"proflens/internal/lazy"
	"proflens/model"
)

// A class is the outermost one of a method of the Java virtual machine, whose
// profiles name the class and the line but seldom the file.
type class struct {
	// pkg has dots, and is empty for the default package.
	pkg, name string
}

var (
	// methodName reads com/acme/App$1.run, void com.acme.App.run(int) and Lcom/acme/App;::run.
	methodName  = lazy.Regexp(`^(?:[\w$.\[\]]+ )?((?:[a-z_]\w*[./])*)(\p{Lu}[\pL\pN_]*)(?:\$[^.;]*)?(?:\.|;?::)`)
	packageLine = lazy.Regexp("^\\s*package\\s+([\\w.`]+)")
)

// classOf reads a function's name. A nested class or a lambda lies in the file of its outermost class.
func classOf(function, recorded string) (class, bool) {
	if recorded != "" && (strings.ContainsAny(recorded, `/\`) || !slices.Contains(javaname.Extensions, path.Ext(recorded))) {
		return class{}, false
	}
	if strings.Contains(function, ";::") {
		function = strings.TrimPrefix(function, "L")
	} else if strings.Contains(function, "::") && !strings.Contains(function, "/") {
		return class{}, false // C++
	}
	m := methodName().FindStringSubmatch(function)
	if m == nil {
		return class{}, false
	}
	return class{pkg: strings.TrimSuffix(strings.ReplaceAll(m[1], "/", "."), "."), name: m[2]}, true
}

// fileNames are the usual ones for the class, likeliest first. Kotlin puts the
// functions of Foo.kt or foo.kt in FooKt, or in a part called Whole__FooKt.
func (c class) fileNames() (names []string) {
	if stem, ok := strings.CutSuffix(c.name, "Kt"); ok && stem != "" {
		if _, part, ok := strings.Cut(stem, "__"); ok && part != "" {
			stem = part
		}
		names = append(names, stem+".kt", strings.ToLower(stem[:1])+stem[1:]+".kt")
	}
	for _, extension := range javaname.Extensions {
		names = append(names, c.name+extension)
	}
	return names
}

func (c class) namesFor(recorded string) []string {
	if recorded != "" {
		return []string{recorded}
	}
	return c.fileNames()
}

// pathOf returns the usual path of a file of the class's package.
func (c class) pathOf(name string) string {
	return path.Join(strings.ReplaceAll(c.pkg, ".", "/"), name)
}

// inPackage reports whether a text declares the class's package, which rules out a namesake.
func (c class) inPackage(lines []string) bool {
	var parts []string // Scala can spread the name over several lines
	for _, line := range lines {
		if m := packageLine().FindStringSubmatch(line); m != nil && m[1] != "object" {
			parts = append(parts, strings.ReplaceAll(m[1], "`", ""))
		}
	}
	return strings.Join(parts, ".") == c.pkg
}

// find looks at any depth for a file that is named after the class, and then
// for one of another name that declares it. It returns the name to show.
func (c class) find(recorded string, places Places) (string, model.Source) {
	names := c.namesFor(recorded)
	f := finder{reader: places.reader()}
	folders := slices.Concat(places.Folders, projectFolders(places.Near))
	for _, folder := range folders {
		f.note(folder)
		for _, name := range names {
			for _, file := range filesNamed(name, folder) {
				if f.read(filepath.Join(folder, file)) && c.inPackage(f.Lines) {
					return c.pathOf(name), model.Source{Path: f.Path, Lines: f.Lines}
				}
			}
		}
	}
	declaration := regexp.MustCompile(`^[^/*"]*\b(?:class|interface|enum|record|object|trait)\s+` + c.name + `\b|^@file:JvmName\("` + c.name + `"\)`)
	for _, folder := range folders {
		for _, file := range c.neighbours(folder) {
			if f.read(filepath.Join(folder, file)) && c.inPackage(f.Lines) && slices.ContainsFunc(f.Lines, declaration.MatchString) {
				return c.pathOf(path.Base(file)), model.Source{Path: f.Path, Lines: f.Lines}
			}
		}
	}
	return c.pathOf(names[0]), model.Source{Tried: f.Tried, Problem: f.Problem}
}

// neighbours lists the files that could be of the class's package: those in a
// folder named after its last part, or at the top of the sources, where Kotlin keeps a root package.
func (c class) neighbours(folder string) (files []string) {
	homes := []string{c.pkg[strings.LastIndexByte(c.pkg, '.')+1:], ".", "src", "java", "kotlin", "scala"}
	all := catalogOf(folder)
	for name := range all {
		if !slices.Contains(javaname.Extensions, path.Ext(name)) {
			continue
		}
		for _, file := range all[name] {
			if slices.Contains(homes, path.Base(path.Dir(file))) {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return files
}

// Package owners says which package and module a function is in, and whose code that is:
// the program's, a dependency's, the standard library's, the runtime's or the kernel's.
// Granularities, Hide runtime, the summary, colours and findings all go by it.
package owners

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"proflens/model"
)

// Code is what a profile records of a function. Any part may be empty.
type Code struct{ Function, File, Binary string }

// A Classifier places the functions of one profile. A name such as log.write could be Go's
// or anybody's, so it goes by all of the profile. It is safe for concurrent use.
type Classifier struct {
	golang  goProgram
	classes classProgram
	scripts scriptProgram
	rust    rustProgram
	native  nativeProgram

	mine, notMine []string
}

// New returns the classifier for all the functions of a profile. The first of the binaries is the profiled program.
func New(all iter.Seq[Code], binaries []string) *Classifier {
	c := &Classifier{}
	c.native.noteBinaries(binaries)
	for code := range all {
		code = normalized(code)
		c.golang.note(code)
		c.classes.note(code)
		c.scripts.note(code)
		c.rust.note(code)
		c.native.note(code)
	}
	c.golang.readBuildInfo(c.native.executable)
	c.rust.binaryCrate = crateOfBinary(c.native.executable)
	c.golang.main, c.classes.own, c.scripts.largestInstalled = c.golang.mainModule(), c.classes.ownName(), c.scripts.installed.largest()
	return c
}

// Corrected returns a classifier that takes some packages or modules for the program's own, and others for dependencies.
func (c *Classifier) Corrected(mine, notMine []string) *Classifier {
	corrected := *c
	corrected.mine, corrected.notMine = mine, notMine
	return &corrected
}

// Origin places a function.
func (c *Classifier) Origin(code Code) model.Origin {
	o := c.place(normalized(code))
	if o.Owner != model.Kernel && (o.Owner != model.Program || code.File == "") && roleByName(code.Function) == Collector {
		o.Owner = model.GarbageCollection
	}
	o.Package, o.Module = cmp.Or(o.Package, model.NoPackage), cmp.Or(o.Module, model.NoModule)
	switch mine, notMine := longestCovering(c.mine, o), longestCovering(c.notMine, o); {
	case mine > notMine:
		o.Owner = model.Program
	case notMine > 0 && !o.Owner.IsPlatform():
		o.Owner = model.Dependencies
	}
	return o
}

// Program names the program that some functions are of: its Go module or its binary,
// or under an interpreter the module with the most functions of its own.
func (c *Classifier) Program(all iter.Seq[Code]) string {
	if c.golang.main != "main" {
		return c.golang.main
	}
	if executable := c.native.executable; executable != "" && platformOwner(executable) == "" && !c.classes.hasPlatform {
		return baseName(executable)
	}
	var own, unknown tally
	for code := range all {
		switch o := c.Origin(code); o.Owner {
		case model.Program:
			own.add(o.Module)
		case model.UnknownOwner:
			unknown.add(o.Module)
		}
	}
	return cmp.Or(own.largest(), unknown.largest())
}

// place tries the languages in the order in which their names and files are least ambiguous.
func (c *Classifier) place(code Code) model.Origin {
	if c.native.isKernel(code) {
		return kernelOrigin(code)
	}
	if code.Function != "" {
		if o, ok := c.scripts.place(code); ok {
			return o
		}
		if o, ok := c.golang.place(code); ok {
			return o
		}
		if o, ok := c.classes.place(code); ok {
			return o
		}
		if o, ok := c.rust.place(code, &c.native); ok {
			return o
		}
	}
	o := c.native.place(code)
	if code.Binary != "" && code.Binary == c.native.executable {
		c.placeInExecutable(code, &o)
	}
	if o.Owner == model.Program && code.Binary == "" && !isNativeSource(code.File) {
		// Beside the code of a managed language, what is not written in that language is hardly the program's.
		switch {
		case c.classes.hasPlatform:
			return model.Origin{Package: virtualMachine, Module: virtualMachine, Owner: model.Runtime}
		case c.scripts.hasOwnCode || len(c.scripts.installed) > 0:
			o.Owner = model.UnknownOwner
		}
	}
	return o
}

// placeInExecutable corrects an origin in Go and Rust. Their executable holds the runtime and
// all dependencies too, so lying in it does not make code the program's.
func (c *Classifier) placeInExecutable(code Code, o *model.Origin) {
	if c.rust.present {
		o.Module = c.rust.binaryCrate
	}
	switch {
	case o.Owner != model.Program:
	case code.Function == "main" && code.File == "" && c.rust.mainCrate != "": // which rustc writes to start the crate's main
		o.Owner = model.Runtime
	case (c.golang.present || c.rust.present) && isPlaceholder(code.Function):
		o.Owner = model.UnknownOwner
	}
}

// Covers reports whether a name is the origin's module, its package, or a parent of that package.
func Covers(name string, o model.Origin) bool {
	rest, isPrefix := strings.CutPrefix(o.Package, name)
	return name == o.Module || isPrefix && (rest == "" || strings.ContainsAny(rest[:1], "/.:"))
}

// longestCovering returns the length of the longest name that covers an origin.
func longestCovering(names []string, o model.Origin) (longest int) {
	for _, name := range names {
		if Covers(name, o) {
			longest = max(longest, len(name))
		}
	}
	return longest
}

// A set is a fixed list of words.
type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// below returns what follows the last folder of a name in a path, which may also start with that folder.
func below(file, folder string) (rest string, found bool) {
	for end := len(file); ; {
		at := strings.LastIndex(file[:end], folder)
		if at < 0 {
			return "", false
		}
		rest, isFolder := strings.CutPrefix(file[at+len(folder):], "/")
		if isFolder && (at == 0 || file[at-1] == '/') {
			return rest, true
		}
		end = at
	}
}

// firstParts returns a text up to the end of its first few parts.
func firstParts(text, separator string, count int) string {
	end := 0
	for range count {
		at := strings.Index(text[end:], separator)
		if at < 0 {
			return text
		}
		end += at + len(separator)
	}
	return text[:end-len(separator)]
}

// baseName is path.Base, but leaves empty text empty.
func baseName(file string) string {
	if file == "" {
		return ""
	}
	return path.Base(file)
}

// A tally counts functions by module.
type tally map[string]int

func (t *tally) add(module string) {
	if *t == nil {
		*t = tally{}
	}
	(*t)[module]++
}

// largest returns the module with the most functions, and of equals the first by name.
func (t tally) largest() (largest string) {
	for module, count := range t {
		if count > t[largest] || count == t[largest] && module < largest {
			largest = module
		}
	}
	return largest
}

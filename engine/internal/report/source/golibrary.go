package source

import (
	"cmp"
	"context"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"proflens/internal/lazy"
	"proflens/model"
)

const (
	// toolchainModule holds each release of Go since firstToolchain, with the source of its library.
	toolchainModule = "golang.org/toolchain"
	firstToolchain  = "go1.21.0"
)

// releaseInPath reads the folders of toolchain modules, of golang.org/dl, Homebrew, asdf and GitHub's runners.
var releaseInPath = lazy.Regexp(`(?:[/-]go|/go(?:lang)?/)(1\.\d+(?:\.\d+|rc\d+))[./][^@]*$`)

// goLibrary finds the version of a file of Go's own library or of a module.
func (s *search) goLibrary(ctx context.Context) (v Version, applies bool) {
	l := parseLibrary(s.file)
	if s.isStandard(l) {
		return s.standardFile(ctx, l), true
	}
	if _, vendored, ok := strings.Cut(s.file, "/vendor/"); ok && l.module == "" {
		for dir := path.Dir(vendored); dir != "." && l.module == ""; dir = path.Dir(dir) {
			if version := s.origin.Modules[dir]; version != "" {
				l = library{module: dir, version: version, file: vendored[len(dir)+1:]}
			}
		}
	}
	if l.module == "" {
		return v, false
	}
	return s.moduleFile(ctx, l), true
}

// IsLibrary reports whether a recorded path is that of Go's own library or of a module with a version.
func IsLibrary(recorded string, places Places) bool {
	s := search{places: places, found: Find(recorded, places)}
	l := parseLibrary(normalize(recorded))
	return l.module != "" || s.isStandard(l)
}

// isStandard tells net/http/server.go from the files of a program in /go/src/app.
func (s *search) isStandard(l library) bool {
	if l.standard == "" || s.places.Go.Root == "" {
		return l.module == toolchainModule
	}
	top, _, _ := strings.Cut(l.standard, "/")
	_, err := os.Stat(filepath.Join(s.places.Go.Root, "src", top))
	return err == nil && (l.inGoRoot || s.found.Path == "" || s.found.Path == filepath.Join(s.places.Go.Root, "src", l.standard))
}

func (s *search) moduleFile(ctx context.Context, l library) Version {
	wanted := l.module + "@" + l.version
	if c, ok := s.inModule(ctx, l); ok {
		return Version{Source: c, confirmed: true}
	}
	why := ""
	vendored := vendoredVersion(s.found.Path, l)
	switch {
	case s.found.Lines == nil:
	case vendored != "" && vendored != l.version:
		why = "it is of " + vendored
	default:
		exact := vendored != "" || strings.Contains(s.found.Path, "@"+l.version+string(filepath.Separator))
		if why = s.against(candidate{Source: s.found}, !exact); why == "" {
			if !exact {
				s.found.Doubt = "the file fits the profile, but may not be of " + wanted
			}
			return Version{Source: s.found, confirmed: true}
		}
	}
	return s.missing(wanted, why, l)
}

// missing is the outcome for a file that only a download can bring.
func (s *search) missing(wanted, why string, l library) Version {
	v := s.reject(wanted, why, s.downloadProblem)
	v.Wanted = wanted
	if isModule(l.module, l.version) {
		v.Module = l.module + "@" + l.version
	}
	return v
}

// inModule reads a file from the module cache, and first has it downloaded if the user has asked for that.
func (s *search) inModule(ctx context.Context, l library) (model.Source, bool) {
	f := finder{reader: s.places.reader()}
	l.standard = ""
	found := slices.ContainsFunc(l.paths(GoFolders{ModCache: s.places.Go.ModCache}, nil), f.read)
	if !found && f.Problem == "" && s.places.mayDownload(l) && checkName(l.file) == nil {
		folder, err := download(ctx, s.places.Go, l.module, l.version)
		if err != nil {
			s.downloadProblem = err.Error()
			return model.Source{}, false
		}
		f.reader.chosen = append(f.reader.chosen, folder)
		found = f.read(filepath.Join(folder, l.file))
	}
	return f.Source, found
}

// vendoredVersion returns the version that a vendor folder states for a file in it, or nothing.
func vendoredVersion(file string, l library) string {
	vendor, ok := strings.CutSuffix(file, filepath.Join(l.module, l.file))
	if !ok {
		return ""
	}
	for _, line := range linesIn(filepath.Join(vendor, "modules.txt")) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] == "#" && fields[1] == l.module {
			return fields[2]
		}
	}
	return ""
}

func (s *search) standardFile(ctx context.Context, l library) Version {
	wanted, _, _ := strings.Cut(s.origin.GoVersion, " ")
	if m := releaseInPath().FindStringSubmatch(strings.TrimSuffix(s.file, l.standard)); wanted == "" && m != nil {
		wanted = "go" + m[1]
	}
	if wanted = strings.Split(wanted, "-")[0]; !version.IsValid(wanted) {
		wanted = ""
	}
	has, released := releaseOf(strings.TrimSuffix(s.found.Path, filepath.Join("src", l.standard)))
	why := ""
	switch {
	case s.found.Lines == nil:
	case wanted != "" && has != "" && has != wanted:
		why = "it is of " + has
	case has != wanted && !s.run.Recorded.IsZero() && released.After(s.run.Recorded):
		why = "it is of " + has + ", which came out after the recording"
	default:
		sure := wanted != "" && has == wanted
		if why = s.against(candidate{Source: s.found}, !sure); why == "" {
			return Version{Source: s.found, confirmed: sure}
		}
	}
	if wanted == "" {
		return s.reject(s.unknownRelease(), why, "")
	}
	return s.otherRelease(ctx, wanted, l.standard, why)
}

func (s *search) unknownRelease() string {
	wanted := "another release of Go"
	if !s.run.Recorded.IsZero() {
		wanted = "a release of Go from before " + s.run.Recorded.UTC().Format(time.DateOnly)
	}
	return wanted + " (the program's binary would tell which)"
}

// otherRelease looks where Go's tools put a release beside the installed one.
func (s *search) otherRelease(ctx context.Context, release, file, why string) Version {
	home, _ := os.UserHomeDir() // without one, nothing is found there
	f := finder{reader: s.places.reader()}
	for _, root := range []string{s.places.Go.Root, filepath.Join(home, "sdk", release)} {
		if has, _ := releaseOf(root); has == release && f.read(filepath.Join(root, "src", file)) {
			return Version{Source: f.Source, confirmed: true}
		}
	}
	var toolchain library
	if version.Compare(release, firstToolchain) >= 0 {
		// The toolchain of any system has the source for all.
		toolchain = library{module: toolchainModule, version: "v0.0.1-" + release + "." + runtime.GOOS + "-" + runtime.GOARCH, file: path.Join("src", file)}
		if c, ok := s.inModule(ctx, toolchain); ok {
			return Version{Source: c, confirmed: true}
		}
	}
	return s.missing(release, cmp.Or(why, "it is of another release"), toolchain)
}

// releaseOf reads the name and the date of the release in a GOROOT. Either may be zero.
func releaseOf(root string) (name string, released time.Time) {
	if root == "" {
		return "", released
	}
	for _, line := range linesIn(filepath.Join(root, "VERSION")) {
		if date, ok := strings.CutPrefix(line, "time "); ok {
			released, _ = time.Parse(time.RFC3339, date)
		} else if version.IsValid(line) {
			name, _, _ = strings.Cut(line, "-")
		}
	}
	return name, released
}

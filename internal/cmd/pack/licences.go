package main

import (
	"bytes"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A component is somebody else's work that ends up inside the programs.
type component struct{ name, dir string }

// addLicences adds our licence, and those of everything linked in for a system.
func (out files) addLicences(dir, goos string) error {
	components, err := linkedModules(goos)
	if err != nil {
		return err
	}
	// Fyne's fonts come with its module; any of our own go here, beside their licences.
	if _, err := os.Stat("assets/fonts"); err == nil {
		components = append(components, component{"Fonts", "assets/fonts"})
	}
	goLicence, err := readGoLicence()
	if err != nil {
		return err
	}
	text := bytes.NewBufferString("Proflens contains the following software and fonts, each under its own licence.\n")
	addSection(text, "Go and its standard library", goLicence)
	for _, c := range components {
		if err := c.addLicences(text); err != nil {
			return err
		}
	}
	out[dir+"THIRD-PARTY-LICENSES.txt"] = text.Bytes()
	return out.copy(dir+"LICENSE.txt", "LICENSE")
}

func linkedModules(goos string) ([]component, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{end}}{{end}}`
	list := exec.Command("go", "list", "-deps", "-f", format, ".", "./cmd/proflens-cli")
	list.Env = append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=1")
	list.Stderr = os.Stderr
	lines, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("listing the dependencies: %w", err)
	}
	var modules []component
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(lines)))) {
		if name, dir, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			modules = append(modules, component{name, dir})
		}
	}
	return modules, nil
}

// readGoLicence also looks beside GOROOT, where Homebrew keeps the file.
func readGoLicence() ([]byte, error) {
	text, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "LICENSE"))
	if err != nil {
		return os.ReadFile(filepath.Join(build.Default.GOROOT, "..", "LICENSE"))
	}
	return text, nil
}

var licenceName = regexp.MustCompile(`(?i)^([a-z0-9]+[-_])*(licen[cs]e|copying|notice|ofl)([-_][\w.-]+)?(\.txt|\.md)?$`)

// addLicences walks the whole component, since C libraries and fonts that a module
// bundles have licences of their own in its folders.
func (c component) addLicences(text *bytes.Buffer) error {
	before := text.Len()
	root := os.DirFS(c.dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) == ".go" || !licenceName.MatchString(entry.Name()):
			return nil
		}
		licence, err := fs.ReadFile(root, name)
		addSection(text, c.name+": "+name, licence)
		return err
	})
	if err != nil {
		return fmt.Errorf("the licence of %s: %w", c.name, err)
	}
	if text.Len() == before {
		return fmt.Errorf("%s has no licence file in %s", c.name, c.dir)
	}
	return nil
}

func addSection(text *bytes.Buffer, title string, licence []byte) {
	fmt.Fprintf(text, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 78), title, bytes.TrimSpace(licence))
}

// Command pack writes everything that a package holds beside the programs: desktop
// integration, icons, manual pages, shell completion and licences.
// Run it at the top of the checkout:
//
//	pack linux DIR      DIR is a prefix, such as ROOT/usr
//	pack windows DIR    the installer's script and resources
//	pack macos DIR      DIR is Proflens.app
//	pack extensions     lists the extensions that Proflens claims
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"proflens/app/manual"
	"proflens/internal/version"
)

// files maps a slash-separated path in a package to its content.
type files map[string][]byte

// facts is what the templates in assets/packaging can use.
type facts struct {
	ID, Version, Date string
	Program           windowsProgram
	Types             []fileType
	Shared            []string
}

// A windowsProgram is an executable that gets an icon and version data.
type windowsProgram struct{ Name, Description string }

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.Arg(0) == "extensions" {
		for _, t := range fileTypes {
			fmt.Println(strings.Join(t.Extensions, "\n"))
		}
		return
	}
	if flag.NArg() != 2 {
		log.Fatal("usage: pack linux|windows|macos DIR")
	}
	content, err := contentFor(flag.Arg(0))
	if err == nil {
		err = content.write(flag.Arg(1))
	}
	if err != nil {
		log.Fatal("pack: ", err)
	}
}

func contentFor(system string) (files, error) {
	f := facts{
		ID: version.AppID, Version: version.String(), Date: time.Now().UTC().Format(time.DateOnly),
		Types: fileTypes, Shared: sharedExtensions,
	}
	icon, err := loadIcon()
	if err != nil {
		return nil, err
	}
	switch system {
	case "linux":
		return linux(f, icon)
	case "windows":
		return windows(f, icon)
	case "macos":
		return macos(f, icon)
	}
	return nil, fmt.Errorf("no packages for %q", system)
}

func linux(f facts, icon icon) (files, error) {
	out := files{}
	for _, size := range []int{16, 24, 32, 48, 64, 128, 256, 512} {
		out[fmt.Sprintf("share/icons/hicolor/%dx%[1]d/apps/%s.png", size, f.ID)] = icon.png(size, size)
	}
	return out, errors.Join(
		out.copy("share/icons/hicolor/scalable/apps/"+f.ID+".svg", "assets/icon.svg"),
		out.render("share/applications/"+f.ID+".desktop", "proflens.desktop", f),
		out.render("share/mime/packages/"+f.ID+".xml", "mime.xml", f),
		out.render("share/metainfo/"+f.ID+".metainfo.xml", "metainfo.xml", f),
		out.addManual("share/", f),
		out.addLicences("share/doc/proflens/", "linux"))
}

func windows(f facts, icon icon) (files, error) {
	out := files{"proflens.ico": icon.ico()}
	for _, f.Program = range []windowsProgram{{"proflens", "Proflens"}, {"proflens-cli", "Proflens command line"}} {
		if err := out.render(f.Program.Name+".rc", "program.rc", f); err != nil {
			return nil, err
		}
	}
	return out, errors.Join(
		out.copy("program.manifest", "assets/packaging/program.manifest"),
		out.render("installer.nsi", "installer.nsi", f),
		out.addLicences("Proflens/", "windows"))
}

func macos(f facts, icon icon) (files, error) {
	out := files{"Contents/PkgInfo": []byte("APPL????"), "Contents/Resources/proflens.icns": icon.icns()}
	return out, errors.Join(
		out.render("Contents/Info.plist", "Info.plist", f),
		out.addManual("Contents/Resources/share/", f),
		out.addLicences("Contents/Resources/", "darwin"))
}

// addManual puts the manual pages and the shells' completion into a folder that is laid out as /usr/share is.
func (out files) addManual(dir string, f facts) error {
	all, err := manual.Files(f.Version, f.Date)
	for path, content := range all {
		out[dir+path] = content
	}
	return err
}

func (out files) render(path, name string, f facts) error {
	t, err := template.New(name).Funcs(template.FuncMap{"replace": strings.ReplaceAll}).
		ParseFiles(filepath.Join("assets", "packaging", name))
	if err != nil {
		return err
	}
	var b bytes.Buffer
	err = t.Execute(&b, f)
	out[path] = b.Bytes()
	return err
}

func (out files) copy(path, source string) (err error) {
	out[path], err = os.ReadFile(source)
	return err
}

func (out files) write(dir string) error {
	for path, content := range out {
		path = filepath.Join(dir, filepath.FromSlash(path))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

package source

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report/source/code"
	"proflens/model"
)

// mostArchives bounds the search in a repository of artifacts that holds many versions of a large group.
const mostArchives = 200

func isArchive(name string) bool {
	return filepath.Base(name) == "src.zip" || strings.HasSuffix(name, "-sources.jar") || strings.HasSuffix(name, ".srcjar")
}

// archives lists those that may hold the source of a class: in the user's folders, the JDKs, and what Maven and Gradle keep of its group.
func (c class) archives(places Places) (all []string) {
	folders := slices.Concat(places.Folders, projectFolders(places.Near))
	if home, err := os.UserHomeDir(); err == nil {
		gradle := cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle"))
		// A group seldom shares more than its first two parts with its packages.
		if parts := strings.Split(c.pkg, "."); len(parts) > 1 {
			groups, _ := filepath.Glob(filepath.Join(gradle, "caches", "modules-2", "files-2.1", parts[0]+"."+parts[1]+"*"))
			folders = append(append(folders, filepath.Join(home, ".m2", "repository", parts[0], parts[1])), groups...)
		}
	}
	for _, folder := range folders {
		var inFolder []string
		if isArchive(folder) {
			inFolder = []string{folder}
		}
		for name, files := range catalogOf(folder) {
			for _, file := range files {
				if isArchive(name) {
					inFolder = append(inFolder, filepath.Join(folder, file))
				}
			}
		}
		// Higher versions tend to come first this way.
		slices.Sort(inFolder)
		slices.Reverse(inFolder)
		all = append(all, inFolder...)
	}
	return append(all[:min(len(all), mostArchives)], jdkArchives()...)
}

func jdkArchives() (all []string) {
	homes := []string{os.Getenv("JAVA_HOME")}
	program, _ := exec.LookPath("java")
	if target, err := filepath.EvalSymlinks(program); err == nil && program != "" {
		homes = append(homes, filepath.Dir(filepath.Dir(target)))
	}
	for _, pattern := range []string{"/usr/lib/jvm/*", "/Library/Java/JavaVirtualMachines/*/Contents/Home"} {
		installed, _ := filepath.Glob(pattern)
		homes = append(homes, installed...)
	}
	for _, home := range homes {
		for _, name := range []string{"lib/src.zip", "src.zip"} {
			if target, err := filepath.EvalSymlinks(filepath.Join(home, name)); home != "" && err == nil && !slices.Contains(all, target) {
				all = append(all, target)
			}
		}
	}
	return all
}

// inArchive reads the class's file from an archive, where it may lie below the folder of a module. The text has no lines if it is not there.
func (c class) inArchive(archive *zip.Reader, recorded string) code.Text {
	for _, name := range c.namesFor(recorded) {
		file := c.pathOf(name)
		below := "/" + file
		for _, entry := range archive.File {
			if entry.Name != file && !strings.HasSuffix(entry.Name, below) || !entry.Mode().IsRegular() || checkName(entry.Name) != nil {
				continue
			}
			lines, err := readSource(entry.Name, int64(min(entry.UncompressedSize64, maxSize+1)), false, func() ([]byte, error) { return unpack(entry) })
			if err == nil && c.inPackage(lines) {
				return textOf(file, lines)
			}
		}
	}
	return code.Text{}
}

// unpack relies on package zip to refuse an entry that is longer than it says.
func unpack(entry *zip.File) ([]byte, error) {
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// archived takes the first archive whose text fits.
func (s *search) archived(ctx context.Context, v *view.View, c class, recorded string) (found Version, ok bool) {
	refusal := ""
	for _, archive := range c.archives(s.places) {
		switch text, why := s.tryArchive(ctx, v, archive, c, recorded); {
		case text.Lines == nil:
		case why != "":
			refusal = cmp.Or(refusal, archive+" is not the version that ran: "+why)
		case !ok:
			source := model.Source{Lines: text.Lines, Version: archive, Doubt: "The profile does not say which version ran. This one fits it."}
			found, ok = Version{Source: source, File: text.Name}, true
		case s.differs(found.Lines, text.Lines):
			found.Doubt = archive + " fits the profile too, and differs in lines that ran."
			return found, true
		}
	}
	if !ok && refusal != "" {
		return Version{Source: model.Source{Wanted: "another release of the library or JDK", Problem: refusal}}, true
	}
	return found, ok
}

// tryArchive returns the class's text, and why that cannot be the one that ran. A profile of the JVM has no versions and no
// start lines, and a class with few lines may fit by chance. So other classes of the profile are held against the archive too.
func (s *search) tryArchive(ctx context.Context, v *view.View, file string, c class, recorded string) (text code.Text, why string) {
	const enoughWitnesses = 12
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return text, ""
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return text, ""
	}
	defer archive.Close()
	if text = c.inArchive(&archive.Reader, recorded); text.Lines == nil {
		return text, ""
	}
	witnesses := 0
	var objections []string
	for _, other := range c.relatives(ctx, v) {
		otherText := other.inArchive(&archive.Reader, "")
		if otherText.Lines == nil {
			continue
		}
		e, err := readEvidence(ctx, v, s.run, func(name, _ string) bool { return other.has(name) })
		if err != nil {
			return text, err.Error()
		}
		if why := e.objection(otherText, false); why != "" {
			objections = append(objections, why)
		}
		if witnesses++; witnesses == enoughWitnesses {
			break
		}
	}
	if 4*len(objections) > witnesses {
		return text, objections[0]
	}
	return text, s.objection(text, witnesses < enoughWitnesses)
}

func (c class) has(function string) bool {
	other, ok := classOf(function, "")
	return ok && other == c
}

// relatives returns some other classes of a profile whose packages start like that of c.
func (c class) relatives(ctx context.Context, v *view.View) (all []class) {
	const most = 200
	nameOf, _, err := v.Functions(ctx)
	top, _, _ := strings.Cut(c.pkg, ".")
	for id := uint32(0); err == nil && int(id) < len(v.Catalog.Index.Functions) && len(all) < most; id++ {
		if other, ok := classOf(nameOf(id), ""); ok && other != c && strings.HasPrefix(other.pkg, top) && !slices.Contains(all, other) {
			all = append(all, other)
		}
	}
	return all
}

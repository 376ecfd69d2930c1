package source

import (
	"archive/zip"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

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

// inArchive reads the class's file from an archive, where it may lie below the folder of a module.
func (c class) inArchive(archive string, names []string) (file string, lines []string) {
	if info, err := os.Stat(archive); err != nil || !info.Mode().IsRegular() {
		return "", nil
	}
	r, err := zip.OpenReader(archive)
	if err != nil {
		return "", nil
	}
	defer r.Close()
	for _, name := range names {
		file = c.pathOf(name)
		for _, entry := range r.File {
			if entry.Name != file && !strings.HasSuffix(entry.Name, "/"+file) || !entry.Mode().IsRegular() || checkName(entry.Name) != nil {
				continue
			}
			lines, err := readSource(entry.Name, int64(min(entry.UncompressedSize64, maxSize+1)), false, func() ([]byte, error) { return unpack(entry) })
			if err == nil && c.inPackage(lines) {
				return file, lines
			}
		}
	}
	return "", nil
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

// archived takes the first archive whose text fits. A profile of the JVM names no versions, so all signs count.
func (s *search) archived(c class, recorded string) (v Version, ok bool) {
	refusal := ""
	for _, archive := range c.archives(s.places) {
		file, lines := c.inArchive(archive, c.namesFor(recorded))
		if lines == nil {
			continue
		}
		switch why := s.objection(textOf(file, lines), true); {
		case why != "":
			refusal = cmp.Or(refusal, path.Base(file)+" in "+archive+" is not the version that ran: "+why)
		case !ok:
			v, ok = Version{Source: model.Source{Lines: lines, Version: archive}, File: file}, true
		case s.differs(v.Lines, lines):
			v.Doubt = archive + " fits the profile too, and differs in lines that ran."
			return v, true
		}
	}
	if !ok && refusal != "" {
		return Version{Source: model.Source{Wanted: "the source archive of the library or JDK that ran", Problem: refusal}}, true
	}
	return v, ok
}

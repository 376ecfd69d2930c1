package document

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"proflens/engine"
	"proflens/model"
)

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// listFolder returns the files to try, and warns of the others.
func (in *Reading) listFolder() ([]string, error) {
	files, err := engine.ListFolder(in.Path)
	if err != nil {
		return nil, err
	}
	if len(files) == 1 && filepath.Clean(files[0]) == filepath.Clean(in.Path) {
		return files, nil // the folder is one recording
	}
	listed := map[string]bool{}
	for _, file := range files {
		listed[filepath.Base(file)] = true
	}
	entries, _ := os.ReadDir(in.Path) // it was read a moment ago
	var others []string
	for _, entry := range entries {
		name := entry.Name()
		if !listed[name] && !strings.HasPrefix(name, ".") && !isFolder(filepath.Join(in.Path, name)) {
			others = append(others, name)
		}
	}
	if len(others) > 0 {
		in.warnings = append(in.warnings, fmt.Sprintf("%s: skipped what is not a profile: %s", in.Path, listSome(others, 20)))
	}
	return files, nil
}

// listSome lists the first names, and counts the others.
func listSome(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// usable returns the jobs of a folder whose profiles can be used together, and warns of the others.
func (in *Reading) usable(jobs []job) ([]job, error) {
	usual, hasUsual := usualType(jobs)
	var good []job
	for _, j := range jobs {
		if j.err == nil && hasUsual && !measures(j.run.raw, usual) {
			j.err = fmt.Errorf("%s: it lacks the sample type %s, which most of the folder has", j.run.file, usual)
		}
		if j.err == nil {
			good = append(good, j)
			continue
		}
		in.skipped = append(in.skipped, j.run.file)
		in.warnings = append(in.warnings, "skipped "+j.err.Error())
	}
	switch {
	case len(good) > 0:
		return good, nil
	case len(jobs) == 1:
		return nil, jobs[0].err
	}
	return nil, fmt.Errorf("%s: none of its %d files can be read; the first is %w", in.Path, len(jobs), jobs[0].err)
}

// usualType returns the sample type that the most profiles have, provided that over half of them do.
func usualType(jobs []job) (usual string, found bool) {
	holders, opened := map[string]int{}, 0
	most := 0
	for _, j := range jobs {
		if j.err != nil {
			continue
		}
		opened++
		seen := map[string]bool{}
		for _, t := range j.run.raw.Info().SampleTypes {
			if !seen[t.Name] {
				holders[t.Name]++
			}
			seen[t.Name] = true
			if holders[t.Name] > most {
				usual, most = t.Name, holders[t.Name]
			}
		}
	}
	return usual, 2*most > opened
}

func measures(p *engine.Profile, sampleType string) bool {
	return slices.ContainsFunc(p.Info().SampleTypes, func(t model.SampleType) bool { return t.Name == sampleType })
}

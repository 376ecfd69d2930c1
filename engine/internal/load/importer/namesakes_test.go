package importer

import (
	"strings"
	"testing"
)

func TestARowOfARealV8ProfileIsInOneFile(t *testing.T) {
	for _, name := range []string{"eslint.cpuprofile.gz", "node-samename-sleep.cpuprofile.gz"} {
		files, added := map[string]string{}, map[string]int{}
		for _, f := range loadCorpus(t, "open-faults/producers/"+name).Function {
			file, seen := files[f.Name]
			if seen && file != f.Filename {
				t.Errorf("%s: %s is in %q and in %q", name, f.Name, file, f.Filename)
			}
			files[f.Name] = f.Filename
			if bare, _, _ := strings.Cut(f.Name, " ("); !seen {
				added[bare]++
			}
		}
		for function := range files {
			if bare, _, hasFile := strings.Cut(function, " ("); hasFile && added[bare] < 2 {
				t.Errorf("%s: %s has no namesake", name, function)
			}
		}
	}
}

package document

import (
	"fmt"

	"proflens/internal/snapshot"
	"proflens/internal/units"
	"proflens/model"
)

// Overlap warns where the figures of a sample type add up profiles that count the same things, and is empty otherwise.
func (d *Document) Overlap(t model.SampleType) string {
	count := max(len(runsOf(d.Base)), len(runsOf(d.New)))
	if count < 2 {
		return ""
	}
	several := units.Count(int64(count))
	if len(d.Base) > 0 {
		several = "a side's"
	}
	types, _ := d.Analysis.SampleTypes()
	switch {
	case snapshot.Is(t.Name):
		return fmt.Sprintf("%s adds up %s snapshots: if they are of one process, it never held that much", t.Name, several)
	case len(d.Base) == 0 && countsFromTheStart(types, t):
		return fmt.Sprintf("%s counts from the start of a process: if the %s profiles are of one, they overlap", t.Name, several)
	}
	return ""
}

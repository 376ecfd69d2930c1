package engine

import (
	"context"
	"fmt"

	"proflens/engine/internal/load/importer"
	"proflens/engine/internal/load/importer/threaddump"
)

// Snapshots returns how many Java thread dumps a file holds if it has several, and 0 for any other profile.
func (p *Profile) Snapshots() int {
	if p.kind != threaddump.Several {
		return 0
	}
	return len(p.info.SampleTypes)
}

// Snapshot returns one of the Snapshots, counted from 1, as a profile of its own.
func (p *Profile) Snapshot(ctx context.Context, number int) (*Profile, error) {
	if number < 1 || number > p.Snapshots() {
		return nil, fmt.Errorf("%s has no thread dump number %d", p.info.Name, number)
	}
	info := p.info
	info.Name = fmt.Sprintf("%s#%d", info.Name, number)
	info.Time = threaddump.TimeOf(info.SampleTypes[number-1].Name)
	return p.extract(ctx, number-1, threaddump.Threads, importer.ThreadDumpFormat, info)
}

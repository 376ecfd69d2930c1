package tags

import (
	"slices"

	"proflens/engine/internal/store/index"
	"proflens/model"
)

// Where profilers put the ids of threads and processes, and a process's name.
var (
	threadIDKeys  = []string{"tid", "thread id", "thread_id", "thread.id"}
	processIDKeys = []string{"pid", "process id", "process_id", "process.pid"}
	processKeys   = []string{"process", "process name", "process_name", "process.executable.name"}
)

// An Owner is the thread and the process of a label set. Each field is a position in Values, or index.None.
type Owner struct{ Thread, ThreadID, Process, ProcessID uint32 }

// Owners returns the owner of each label set. It is nil for a profile that has no ids.
func (t *Table) Owners() []Owner {
	among := func(names []string) []bool {
		found := make([]bool, len(t.Keys))
		for i, k := range t.Keys {
			// A number in "thread" is no name.
			found[i] = slices.Contains(names, k.Name) && (k.HasTexts || !slices.Contains(threadKeys, k.Name))
		}
		return found
	}
	thread, threadID, process, processID := among(threadKeys), among(threadIDKeys), among(processKeys), among(processIDKeys)
	if !slices.Contains(threadID, true) && !slices.Contains(processID, true) {
		return nil
	}
	owners := make([]Owner, t.Sets())
	for set := range owners {
		o := Owner{index.None, index.None, index.None, index.None}
		for _, value := range slices.Backward(t.Of(uint32(set))) {
			switch key := t.Values[value].Key; {
			case thread[key]:
				o.Thread = value
			case threadID[key]:
				o.ThreadID = value
			case process[key]:
				o.Process = value
			case processID[key]:
				o.ProcessID = value
			}
		}
		owners[set] = o
	}
	return owners
}

// SharedThreadIDs returns the thread ids that several processes use, as those in sandboxes and containers do.
func SharedThreadIDs(owners []Owner) map[uint32]bool {
	processOf, shared := map[uint32]uint32{}, map[uint32]bool{}
	for _, o := range owners {
		if o.ThreadID == index.None || o.ProcessID == index.None {
			continue
		}
		if first, ok := processOf[o.ThreadID]; !ok {
			processOf[o.ThreadID] = o.ProcessID
		} else if first != o.ProcessID {
			shared[o.ThreadID] = true
		}
	}
	return shared
}

// NamesOfIDs returns the names of the threads and processes, by the position of their id in Values.
// A process that has no name of its own has that of its first thread. Of several names,
// as before and after an exec, the one that has most of the costs is taken. Those are by label set.
func (t *Table) NamesOfIDs(costs []int64) map[uint32]string {
	type naming struct{ id, name uint32 }
	owners, weights := t.Owners(), map[naming]int64{}
	shared := SharedThreadIDs(owners)
	for set, o := range owners {
		if o.Process == index.None && o.ThreadID != index.None && o.ProcessID != index.None && t.Values[o.ThreadID].String() == t.Values[o.ProcessID].String() {
			o.Process = o.Thread
		}
		for _, n := range []naming{{o.ThreadID, o.Thread}, {o.ProcessID, o.Process}} {
			if n.id != index.None && n.name != index.None && !shared[n.id] {
				weights[n] += max(costs[set], -costs[set])
			}
		}
	}
	names, most := map[uint32]string{}, map[uint32]int64{}
	for n, weight := range weights {
		name := t.Values[n.name].String()
		if earlier, ok := names[n.id]; !ok || weight > most[n.id] || weight == most[n.id] && name < earlier {
			names[n.id], most[n.id] = name, weight
		}
	}
	return names
}

// Keep returns the filter that keeps the samples with a value.
func (t *Table) Keep(value uint32) model.Filter {
	v := t.Values[value]
	return model.KeepTag(t.Keys[v.Key].Name, v.String())
}

// IDKeys returns the keys that tell threads of one name apart, the finest first.
func IDKeys() []string { return slices.Concat(threadIDKeys, processIDKeys) }

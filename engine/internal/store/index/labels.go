package index

import (
	"slices"

	"github.com/zeebo/xxh3"

	"proflens/engine/internal/store/cache"
	"proflens/engine/internal/support/intern"
)

// labelSets gives equal lists of labels one number.
//
// Finding a set misses the processor's cache three times in a row. So the decoder
// puts lists aside, and finds many at once, whose misses overlap.
type labelSets struct {
	byHash intern.Index

	waiting []waitingSet
	labels  []Label
	touched int64 // keeps the compiler from dropping the reads that warm the cache
}

type waitingSet struct {
	sample   int
	from, to int // in labels
	hash     uint64
	likely   uint32
}

func hashOfLabels(labels []Label) uint64 { return xxh3.Hash(cache.Bytes(labels)) }

func (t *labelSets) intern(x *Index, labels []Label) uint32 {
	if len(labels) == 0 {
		return 0
	}
	return t.internHashed(x, labels, hashOfLabels(labels))
}

func (t *labelSets) internHashed(x *Index, labels []Label, hash uint64) uint32 {
	set, ok := t.byHash.Find(hash, func(set uint32) bool { return slices.Equal(x.LabelsOf(set), labels) })
	if !ok {
		set = uint32(x.Sets())
		t.byHash.Add(hash, set)
		x.Labels = append(room(x.Labels, len(labels)), labels...)
		x.LabelStarts = append(room(x.LabelStarts, 1), uint32(len(x.Labels)))
	}
	return set
}

// put gives a sample its set, at the latest in flush.
func (t *labelSets) put(x *Index, sample int, labels []Label) {
	const atOnce = 64
	if len(labels) == 0 {
		return
	}
	t.waiting = append(t.waiting, waitingSet{sample: sample, from: len(t.labels), to: len(t.labels) + len(labels), hash: hashOfLabels(labels)})
	t.labels = append(t.labels, labels...)
	if len(t.waiting) == atOnce {
		t.flush(x)
	}
}

func (t *labelSets) flush(x *Index) {
	if len(x.Labels) > 0 {
		t.warm(x)
	}
	for _, w := range t.waiting {
		x.LabelSets[w.sample] = t.internHashed(x, t.labels[w.from:w.to], w.hash)
	}
	t.waiting, t.labels = t.waiting[:0], t.labels[:0]
}

func (t *labelSets) warm(x *Index) {
	for i := range t.waiting {
		t.waiting[i].likely = t.byHash.First(t.waiting[i].hash)
	}
	for i := range t.waiting {
		t.waiting[i].likely = x.LabelStarts[t.waiting[i].likely]
	}
	for _, w := range t.waiting {
		last := min(int(w.likely)+w.to-w.from, len(x.Labels)) - 1
		t.touched += x.Labels[w.likely].Value + x.Labels[last].Value
	}
}

// Package tags numbers the distinct tags of a profile, derives the threadpool
// tag, and decides which label sets pass a tag filter.
package tags

import (
	"cmp"
	"slices"
	"strconv"

	"proflens/engine/internal/store/index"
)

// A Table lists the values that each label set of an index has.
type Table struct {
	Keys   []Key
	Values []Value
	// ThreadKey names the threads; it is empty when no key does.
	ThreadKey string

	starts, members []uint32 // set s has the values members[starts[s]:starts[s+1]]
}

// A Key is the name of a tag.
type Key struct {
	Name string
	// Unit is that of the key's numbers: GivenUnit, or else inferred as pprof does.
	Unit, GivenUnit      string
	HasTexts, HasNumbers bool
	Derived              bool
}

// A Value is one text or number of a key.
type Value struct {
	Key     uint32
	Numeric bool
	Text    string // empty for a number
	Number  int64
}

// String returns the text, or the number in decimal.
func (v Value) String() string {
	if v.Numeric {
		return strconv.FormatInt(v.Number, 10)
	}
	return v.Text
}

// Of returns the positions in Values of a label set's tags, each once.
func (t *Table) Of(set uint32) []uint32 { return t.members[t.starts[set]:t.starts[set+1]] }

// Sets returns the number of label sets.
func (t *Table) Sets() int { return len(t.starts) - 1 }

// Find returns the position of a key, or index.None.
func (t *Table) Find(name string) uint32 {
	return uint32(slices.IndexFunc(t.Keys, func(k Key) bool { return k.Name == name }))
}

// New builds the table. ThreadKey picks the tag that pools are derived from;
// when it is empty, the usual keys are tried.
func New(x *index.Index, threadKey string) *Table {
	b := builder{x: x, values: map[Value]uint32{}, texts: map[index.Label]uint32{}}
	b.Keys, b.keyOf = keys(x)
	b.starts, b.members = make([]uint32, 1, x.Sets()+1), make([]uint32, 0, len(x.Labels)+x.Sets())
	pools := b.planPools(threadKey)
	for set := range uint32(x.Sets()) {
		for _, l := range x.LabelsOf(set) {
			key := b.keyOf[l.Key]
			// A label with nothing in it is the number 0, unless its key otherwise holds text.
			if !b.Keys[key].Derived && (!isBlank(l) || b.Keys[key].HasNumbers) {
				b.add(pools.withPool(&b, b.valueOf(key, l)))
			}
		}
		b.starts = append(b.starts, uint32(len(b.members)))
	}
	t := b.Table
	return &t
}

func isBlank(l index.Label) bool { return l.Unit == 0 && l.Value == 0 }

// keys lists the keys, and maps the strings that name them to their positions.
func keys(x *index.Index) (all []Key, keyOf []uint32) {
	keyOf = slices.Repeat([]uint32{index.None}, len(x.Strings)+len(x.Extra))
	byName := map[string]uint32{}
	for _, l := range x.Labels {
		if keyOf[l.Key] == index.None {
			name := x.String(l.Key)
			if _, ok := byName[name]; !ok {
				byName[name], all = uint32(len(all)), append(all, Key{Name: name})
			}
			keyOf[l.Key] = byName[name]
		}
		switch k := &all[keyOf[l.Key]]; {
		case l.Unit == index.TextUnit:
			k.HasTexts = true
		case !isBlank(l):
			k.HasNumbers = true
			if k.GivenUnit == "" {
				k.GivenUnit = x.String(l.Unit)
			}
		}
	}
	for i := range all {
		k := &all[i]
		k.HasNumbers = k.HasNumbers || !k.HasTexts
		switch {
		case !k.HasNumbers:
		case k.Name == "alignment" || k.Name == "request":
			k.Unit = cmp.Or(k.GivenUnit, "bytes")
		default:
			k.Unit = cmp.Or(k.GivenUnit, k.Name)
		}
	}
	return all, keyOf
}

// Names returns the sorted keys of a profile, with the threadpool where it can be derived.
// The samples' times lie in the table of events, so their tag is not among them.
func Names(x *index.Index) []string {
	var b builder
	b.Keys, _ = keys(x)
	b.planPools("")
	names := make([]string, len(b.Keys))
	for i, k := range b.Keys {
		names[i] = k.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

type builder struct {
	Table
	x      *index.Index
	keyOf  []uint32
	values map[Value]uint32
	texts  map[index.Label]uint32 // spares hashing a text each time that it is used
}

func (b *builder) valueOf(key uint32, l index.Label) uint32 {
	if l.Unit != index.TextUnit {
		return b.intern(Value{Key: key, Numeric: true, Number: l.Value})
	}
	value, ok := b.texts[l]
	if !ok {
		value = b.intern(Value{Key: key, Text: b.x.String(index.StringID(l.Value))})
		b.texts[l] = value
	}
	return value
}

func (b *builder) intern(v Value) uint32 {
	id, ok := b.values[v]
	if !ok {
		id = uint32(len(b.Values))
		b.values[v], b.Values = id, append(b.Values, v)
	}
	return id
}

// add puts values into the set being built, leaving out index.None and repeats.
func (b *builder) add(values ...uint32) {
	for _, value := range values {
		if value != index.None && !slices.Contains(b.members[b.starts[len(b.starts)-1]:], value) {
			b.members = append(b.members, value)
		}
	}
}

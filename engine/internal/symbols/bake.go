package symbols

import (
	"fmt"

	"proflens/engine/internal/store/cache"
	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/symtab"
)

// A shelf is where the table of one build is baked. The zero value keeps nothing.
type shelf struct{ dir, id string }

func (s shelf) usable() bool { return s.dir != "" && s.id != "" }

func (s shelf) key() cache.Key { return cache.NewKey(fmt.Sprint("symbols ", symtab.Version), s.id) }

// load returns the baked table, or nil when there is no sound one. The table
// lies in the file, which must be kept alive for as long as the table is used.
func (s shelf) load() (table *symtab.Table, file *cache.File) {
	if !s.usable() {
		return nil, nil
	}
	_ = parallel.Guard(func() (err error) {
		file, err = (cache.Store{Dir: s.dir}).Open(s.key())
		if err != nil {
			return err
		}
		data, err := file.Section(0)
		if err == nil {
			table, err = symtab.Decode(data)
		}
		return err
	})
	return table, file
}

func (s shelf) store(table *symtab.Table) {
	if s.usable() {
		// A full disk or a read-only folder only costs the next run its time.
		_ = cache.Store{Dir: s.dir}.Write(s.key(), [][]byte{table.Encode()})
	}
}

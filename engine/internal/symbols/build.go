package symbols

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/dwarfsym"
	"proflens/engine/internal/symbols/pclntab"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
)

// reading runs a step that reads a file, and names the file if the step fails or panics.
func reading(f found, step func() error) error {
	if err := parallel.Guard(step); err != nil {
		return fmt.Errorf("%s is damaged: %w", f.path, cause(err))
	}
	return nil
}

// symbolTable returns a table of the symbols, without lines. With an error, it has those that could be read.
func (s *search) symbolTable() (*symtab.Table, error) {
	if s.table == nil {
		s.table, s.tableErr = s.readSymbolTable()
	}
	return s.table, s.tableErr
}

func (s *search) readSymbolTable() (*symtab.Table, error) {
	var symbols []symtab.Symbol
	from := cmp.Or(s.symbols, s.code, s.first)
	err := reading(from, func() (err error) {
		symbols, err = from.Symbols()
		if err == nil && from.Go && !from.HasSymbols {
			var old []symtab.Symbol
			old, err = pclntab.OldSymbols(from.File)
			symbols = append(symbols, old...)
		}
		return err
	})
	if s.code.File != nil && s.code.Stubs != nil {
		err = cmp.Or(err, reading(s.code, func() error {
			symbols = append(symbols, s.code.Stubs()...)
			return nil
		}))
	}
	return symtab.New(s.main().Layout, s.detail(), symbols), err
}

// readUnits returns lines and inlined calls for the addresses. With an error, it returns those that could be read.
func (s *search) readUnits(ctx context.Context, addrs []uint64) (units []*symtab.Unit, err error) {
	// Go's own table comes first: it needs no inflating, and names functions as the runtime's profiles do.
	var goCode region.Range
	if s.code.File != nil {
		err = reading(s.code, func() error {
			table, err := pclntab.Open(s.code.File)
			if table == nil {
				return err
			}
			read, err := table.Read(ctx, addrs)
			if err == nil {
				units, goCode = read, table.Range()
			}
			return err
		})
	}
	rest := slices.DeleteFunc(slices.Clone(addrs), func(addr uint64) bool { return goCode.Start <= addr && addr < goCode.End })
	switch {
	case len(rest) == 0:
	case s.debug.File != nil:
		err = cmp.Or(err, reading(s.debug, func() error {
			file, err := dwarfsym.Open(ctx, s.debug.File, s.shared.File)
			if err != nil {
				return err
			}
			read, err := file.Read(ctx, rest, goCode)
			units = append(units, read...)
			return err
		}))
	case err == nil:
		units = append(units, symtab.Blank(0, goCode.Start), symtab.Blank(goCode.End, math.MaxUint64))
	}
	return units, err
}

package kernel

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/symbols/symtab"
)

// SymbolList is where the running kernel lists its symbols.
const SymbolList = "/proc/kallsyms"

var errHidden = errors.New("the kernel hides its addresses from this user (see the sysctl kernel.kptr_restrict)")

// An entry is a line of the list, such as "ffffffffc0a01000 t xfs_buf_find\t[xfs]".
type entry struct {
	addr         uint64
	kind         byte
	name, module []byte
}

// scan visits the entries of a list until visit returns false.
func scan(path string, visit func(entry) bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(io.LimitReader(file, limits.LegacySize.Max))
	lines.Buffer(make([]byte, 128<<10), 128<<10)
	for lines.Scan() {
		digits, rest, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		addr, err := strconv.ParseUint(string(digits), 16, 64)
		if err != nil || len(rest) < 3 {
			continue
		}
		name, module, _ := bytes.Cut(rest[2:], []byte("\t"))
		module = bytes.TrimSuffix(bytes.TrimPrefix(module, []byte("[")), []byte("]"))
		if !visit(entry{addr, rest[0], name, module}) {
			break
		}
	}
	return lines.Err()
}

// Address returns where a symbol of the running kernel is, or 0 if it is absent or hidden.
func Address(symbol string) (addr uint64) {
	_ = scan(SymbolList, func(e entry) bool {
		if string(e.name) != symbol {
			return true
		}
		addr = e.addr
		return false
	})
	return addr
}

// ReadSymbols returns the functions of a module from a list, or with no name, those of the kernel itself.
func ReadSymbols(path, module string) ([]symtab.Symbol, error) {
	const usualCount = 1 << 17
	symbols := make([]symtab.Symbol, 0, usualCount)
	var last uint64
	err := scan(path, func(e entry) bool {
		binding, code := bindingOf(e.kind)
		if code && string(e.module) == module {
			symbols = append(symbols, symtab.Symbol{Name: string(e.name), Addr: e.addr, Binding: binding})
			last = max(last, e.addr)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	if last == 0 {
		return nil, errHidden
	}
	// The list has no sizes. The last function is taken to end with its page.
	for i := range symbols {
		symbols[i].Limit = last | 4095
	}
	return symbols, nil
}

func bindingOf(kind byte) (binding symtab.Binding, code bool) {
	switch kind {
	case 'T':
		return symtab.Global, true
	case 'W', 'w':
		return symtab.Weak, true
	}
	return symtab.Local, kind == 't'
}

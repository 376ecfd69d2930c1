package dwarfsym

import (
	"bytes"
	"cmp"
	"debug/dwarf"

	"proflens/engine/internal/symbols/symtab"
)

// attrOldLinkageName is DW_AT_MIPS_linkage_name, which compilers wrote before DWARF 4.
const attrOldLinkageName = 0x2007

// An enclosing is the function or inlined call that entries lie in, if it has code.
type enclosing struct {
	id   symtab.ScopeID
	live bool
}

func (u *unitReader) readScopes(root *dwarf.Entry) error {
	r := u.Reader()
	r.Seek(root.Offset)
	if _, err := r.Next(); err != nil || !root.Children {
		return err
	}
	for open := []enclosing{{}}; len(open) > 0; {
		e, err := r.Next()
		if e == nil || err != nil {
			return err
		}
		in := open[len(open)-1]
		switch e.Tag {
		case 0:
			open = open[:len(open)-1]
		case dwarf.TagSubprogram:
			in, err = u.addScope(e, enclosing{})
		case dwarf.TagInlinedSubroutine:
			if in.live {
				in, err = u.addScope(e, in)
			}
		}
		if err != nil {
			return err
		}
		if e.Children {
			open = append(open, in)
		}
	}
	return nil
}

// addScope adds a function, or with a live caller, an inlined call.
func (u *unitReader) addScope(e *dwarf.Entry, caller enclosing) (enclosing, error) {
	ranges, err := u.live(e)
	if err != nil || len(ranges) == 0 && !caller.live {
		return enclosing{}, err
	}
	fn, err := u.describe(e)
	if err != nil {
		return enclosing{}, err
	}
	var id symtab.ScopeID
	if name := cmp.Or(fn.linkage, fn.name); caller.live {
		var file string
		if i, ok := e.Val(dwarf.AttrCallFile).(int64); ok && uint64(i) < uint64(len(u.files)) {
			file = u.files[i]
		}
		line, _ := e.Val(dwarf.AttrCallLine).(int64)
		id = u.Inline(caller.id, name, fn.startLine, file, line)
	} else {
		id = u.Function(name, fn.startLine)
	}
	for _, r := range ranges {
		u.Cover(r[0], r[1], id)
	}
	return enclosing{id, true}, nil
}

type function struct {
	linkage, name string
	startLine     int64
}

func (f function) or(g function) function {
	return function{cmp.Or(f.linkage, g.linkage), cmp.Or(f.name, g.name), cmp.Or(f.startLine, g.startLine)}
}

// An origin is an entry that another takes its name from. The zero value is none.
type origin struct {
	file   *File
	offset dwarf.Offset
}

// describe follows an entry to its abstract instance and on to its declaration.
func (u *unitReader) describe(e *dwarf.Entry) (function, error) {
	own, first := u.attributes(e)
	inherited, known := u.origins[first]
	// Compilers need three steps. The bound is for a damaged file that goes round.
	for next, steps := first, 0; !known && next.file != nil && steps < 16; steps++ {
		r := next.file.Reader()
		r.Seek(next.offset)
		target, err := r.Next()
		if target == nil || err != nil {
			return own, err
		}
		var more function
		more, next = next.file.attributes(target)
		inherited = inherited.or(more)
	}
	u.origins[first] = inherited
	return own.or(inherited), nil
}

func (f *File) attributes(e *dwarf.Entry) (fn function, next origin) {
	for _, field := range e.Field {
		switch field.Attr {
		case dwarf.AttrLinkageName, attrOldLinkageName:
			fn.linkage = f.text(field)
		case dwarf.AttrName:
			fn.name = f.text(field)
		case dwarf.AttrDeclLine:
			fn.startLine, _ = field.Val.(int64)
		case dwarf.AttrAbstractOrigin, dwarf.AttrSpecification:
			if offset, ok := field.Val.(dwarf.Offset); ok {
				next = origin{f, offset}
			} else if offset, ok := field.Val.(int64); ok && field.Class == dwarf.ClassReferenceAlt {
				next = origin{f.shared, dwarf.Offset(offset)}
			}
		}
	}
	return fn, next
}

func (f *File) text(field dwarf.Field) string {
	if offset, ok := field.Val.(int64); ok && field.Class == dwarf.ClassStringAlt && f.shared != nil {
		text, _, _ := bytes.Cut(f.shared.str[offset:], []byte{0})
		return string(text)
	}
	text, _ := field.Val.(string)
	return text
}

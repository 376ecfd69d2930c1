package panel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"proflens/internal/background"
	"proflens/model"
)

// A spot is a line of a file on this machine.
type spot struct {
	path string
	line int
}

// EditFrame opens the editor at the line that ends a frame's name at a fine granularity, or else as EditFunction does.
func (h *Host) EditFrame(f model.Frame) {
	line, err := strconv.Atoi(f.Name[strings.LastIndexByte(f.Name, ':')+1:])
	if err == nil && f.Name != f.Function && strings.HasSuffix(f.Name, ":"+strconv.Itoa(line)) {
		h.EditLine(f.Function, f.File, line)
	} else {
		h.EditFunction(f.Function)
	}
}

// EditFunction opens the editor at a function's costliest line.
func (h *Host) EditFunction(function string) {
	reporter, q := h.Reporter(), h.State().Query
	h.editAt(func(ctx context.Context) (spot, error) {
		d, err := reporter.Details(ctx, q, function)
		if err != nil {
			return spot{}, err
		}
		l, err := editable(ctx, reporter, q, d)
		if err != nil || len(l.Lines) == 0 {
			return spot{l.Source.Path, 1}, err
		}
		hottest := slices.MaxFunc(l.Lines, func(a, b model.Line) int {
			return cmp.Or(cmp.Compare(min(a.Line, 1), min(b.Line, 1)), cmp.Compare(size(a.Cum), size(b.Cum)))
		})
		return spot{l.Source.Path, l.Source.LineToday(hottest.Line)}, nil
	})
}

// EditLine opens the editor at a line of a function, in a file as the profile or a binary names it.
func (h *Host) EditLine(function, file string, line int) {
	reporter, q := h.Reporter(), h.State().Query
	d := model.Details{Frame: model.Frame{Name: function, Function: function}, Lines: []model.Line{{File: file, Line: line}}}
	h.editAt(func(ctx context.Context) (spot, error) {
		l, err := editable(ctx, reporter, q, d)
		if l.Generated != "" {
			return spot{l.Generated, line}, err // the number is the script's, not the original's
		}
		return spot{l.Source.Path, l.Source.LineToday(line)}, err
	})
}

// editable returns a function's costliest file, or says why an editor cannot open it.
func editable(ctx context.Context, reporter model.Reporter, q model.Query, d model.Details) (model.Listing, error) {
	all, err := reporter.Listings(ctx, q, d)
	switch {
	case err != nil:
		return model.Listing{}, err
	case len(all) == 0 || all[0].File == "":
		return model.Listing{}, errors.New("this view has no source file for " + d.Function)
	case all[0].Source.Path != "":
		return all[0], nil
	case all[0].Source.Lines == nil && all[0].Source.Problem != "":
		return model.Listing{}, errors.New(all[0].Source.Problem)
	case all[0].Source.Version != "":
		return model.Listing{}, fmt.Errorf("%s is only in %s", path.Base(all[0].File), all[0].Source.Version)
	case all[0].Source.Lines != nil && all[0].Generated == "":
		return model.Listing{}, fmt.Errorf("%s is part of the built-in sample, and is not on disk", path.Base(all[0].File))
	case all[0].Source.Lines != nil:
		return model.Listing{}, fmt.Errorf("%s is only in the source map; add its folder under File → Folders", path.Base(all[0].File))
	}
	return model.Listing{}, fmt.Errorf("%s was not found; add its folder under File → Folders", path.Base(all[0].File))
}

func (h *Host) editAt(find func(context.Context) (spot, error)) {
	background.Run(h.errands, find, func(s spot, err error) {
		if err != nil {
			h.OnFail(fmt.Errorf("cannot open the editor: %w", err))
			return
		}
		h.App.Edit(s.path, s.line)
	})
}

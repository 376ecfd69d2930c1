package firefox

// The bits of a frame's flags, since version 71.
const (
	frameIsInlined   = 1
	frameHasAddress  = 2
	frameHasLine     = 16
	frameHasColumn   = 32
	frameHasOriginal = 64
)

// The bits of a function's flags, since version 75.
const (
	funcHasResource = 4
	funcHasSource   = 8
	funcHasLine     = 16
	funcHasOriginal = 64
)

// applyFlags gives the tables their earlier form. Where that has null, the newer has 0 and a flag that is not set.
func (t *tables) applyFlags() {
	t.frameFlags.clear(frameHasAddress, t.frameAddress, t.frameLib)
	t.frameFlags.clear(frameHasLine, t.frameLine)
	t.frameFlags.clear(frameHasColumn, t.frameColumn)
	t.frameFlags.clear(frameHasOriginal, t.frameMapped)
	t.funcFlags.clear(funcHasResource, t.funcResource)
	t.funcFlags.clear(funcHasSource, t.funcSource)
	t.funcFlags.clear(funcHasLine, t.funcLine)
	t.funcFlags.clear(funcHasOriginal, t.funcMappedLocation)
	if len(t.frameFlags) > 0 {
		t.frameDepth = make(column, len(t.frameFlags))
		for row, flags := range t.frameFlags {
			t.frameDepth[row] = flags & frameIsInlined
		}
	}
}

// clear makes null the cells of the rows whose flags, in c, lack a bit.
func (c column) clear(bit index, columns ...column) {
	for _, cells := range columns {
		for row := range min(len(c), len(cells)) {
			if c[row]&bit == 0 {
				cells[row] = -1
			}
		}
	}
}

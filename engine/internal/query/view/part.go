package view

// IsPart reports whether the catalog holds only a part of a recording, such as a range of its time.
func (c *Catalog) IsPart() bool { return c.partial }

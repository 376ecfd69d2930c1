package merge

import (
	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
)

// WithEvents makes a copier copy these events in place of the values of their samples.
func (c *Copier) WithEvents(selection events.Selection) {
	c.events, c.rows = &selection, make([]builder.Row, len(selection.Counts))
}

// AddSample copies a sample that has the given stack. If it has events, AddEvents must follow.
func (c *Copier) AddSample(stack builder.Stack, sample int, columns []Column) {
	labels := c.Labels(c.x.LabelSets[sample])
	if c.events != nil && c.events.Counts[sample] > 0 {
		c.rows[sample] = c.b.TimedSampleOf(stack, labels) + 1
		return
	}
	row := c.b.SampleOf(stack, labels)
	if c.events != nil {
		c.rows[sample] = row + 1
	}
	for sampleType, column := range columns {
		c.b.AddTimes(row, sampleType, c.x.Values[column.Position][sample], column.Factor)
	}
}

// AddEvents copies the events of the samples that were copied. Each keeps the value of
// its time tag. Under a tag of another name, that counts from the first sample instead.
func (c *Copier) AddEvents(columns []Column) {
	if c.events == nil {
		return
	}
	origin := c.origin()
	c.afterTrack = c.b.LastTrack()
	c.events.Each(func(p *events.Piece) {
		if c.rows[p.Sample] == 0 {
			return
		}
		row := c.rows[p.Sample] - 1
		c.b.StartEvent(row, origin+p.Time, p.Duration)
		if p.Track != events.NoTrack {
			c.b.OnTrack(c.afterTrack + p.Track)
		}
		for sampleType, column := range columns {
			c.b.AddTimes(row, sampleType, p.Weights[column.Position], column.Factor)
		}
	})
}

// addMarks follows AddEvents where every sample was copied.
func (c *Copier) addMarks() {
	if c.events != nil {
		c.b.CopyMarks(&c.events.Marks, c.origin(), c.afterTrack, func(sample uint32) builder.Row { return c.rows[sample] - 1 })
	}
}

// origin returns the time on the builder's clock at which the events start.
func (c *Copier) origin() int64 {
	if kept := c.b.KeepClock(c.events.Clock); kept.Key != c.events.Clock.Key {
		return kept.Origin
	}
	return c.events.Clock.Origin
}

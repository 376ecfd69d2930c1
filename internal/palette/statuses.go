package palette

import (
	"image/color"

	"proflens/model"
)

// statusTones are the colours of what a thread does. Idle is faint. The others differ in
// lightness as well as in hue, so that they stay apart for the colour-blind.
var statusTones = [...]swatch[model.Status]{
	{model.Running, 0.70, 0.72, 0.13, 165},
	{model.GC, 0.43, 0.50, 0.15, 320},
	{model.Ready, 0.88, 0.89, 0.16, 98},
	{model.Sync, 0.56, 0.64, 0.18, 32},
	{model.Network, 0.54, 0.63, 0.16, 260},
	{model.IO, 0.80, 0.83, 0.10, 230},
	{model.Sleep, 0.70, 0.74, 0.12, 305},
	{model.Other, 0.81, 0.46, 0.015, 60},
	{model.Idle, 0.945, 0.30, 0.012, 250},
}

// OfStatus returns the tint of a status. One that is not known is Neutral.
func OfStatus(status model.Status) Tint { return tintAmong(statusTones[:], firstStatus, status) }

// StatusFill returns the colour that stands for a status.
func (s *Scheme) StatusFill(status model.Status) color.RGBA { return s.Fill(OfStatus(status)) }

// TextOn returns a colour that is legible on a tint. Nine statuses need more of the range of lightness than one colour of text allows.
func (s *Scheme) TextOn(t Tint) color.RGBA {
	if t < firstStatus || t >= firstHue {
		return s.Text
	}
	const lightestUnderWhite = 0.58
	if statusTones[t-firstStatus].lightness(s.dark) > lightestUnderWhite {
		return onPale
	}
	return onDeep
}

package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Theme returns the dense theme. Mode is "light" or "dark"; anything else follows the system.
// Its font is Fyne's Noto Sans, whose figures are all of one width.
func Theme(mode string) fyne.Theme { return dense{theme.DefaultTheme(), mode} }

type dense struct {
	fyne.Theme
	mode string
}

func (d dense) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	p := &light
	if d.mode == "dark" || d.mode != "light" && variant == theme.VariantDark {
		p, variant = &dark, theme.VariantDark
	} else {
		variant = theme.VariantLight
	}
	switch name {
	case theme.ColorNameBackground, theme.ColorNameInputBackground:
		return p.Surface
	case theme.ColorNameHeaderBackground:
		return p.Chrome
	case theme.ColorNameMenuBackground, theme.ColorNameOverlayBackground:
		if p.Dark {
			return Mix(p.Chrome, p.Line, 0.3) // a shadow hardly shows on dark
		}
		return p.Stripe
	case theme.ColorNameButton:
		return Mix(p.Chrome, p.Line, 0.7)
	case theme.ColorNameForeground:
		// Fyne takes the low byte of 95% of this alpha for the shortcuts in menus. From 0xffff they are too faint to read.
		r, g, b, _ := p.Text.RGBA()
		return color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: 0xff6c}
	case theme.ColorNameForegroundOnPrimary:
		return p.Surface
	case theme.ColorNamePlaceHolder, theme.ColorNameDisabled:
		return p.Faint
	case theme.ColorNamePrimary, theme.ColorNameHyperlink:
		return p.Accent
	case theme.ColorNameSelection:
		return p.Selection
	case theme.ColorNameFocus:
		return color.NRGBA{R: p.Accent.R, G: p.Accent.G, B: p.Accent.B, A: 0x40}
	case theme.ColorNameHover:
		return p.Hover
	case theme.ColorNameInputBorder:
		return Mix(p.Neutral, p.Faint, 0.4) // a fainter line is lost on a dialog, and with it an empty check box
	case theme.ColorNameSeparator:
		return p.Line
	case theme.ColorNameError:
		return p.Regressed
	case theme.ColorNameWarning:
		return p.Warning
	case theme.ColorNameScrollBar:
		return p.Neutral
	case theme.ColorNameShadow:
		return color.NRGBA{A: 0x28}
	}
	return d.Theme.Color(name, variant)
}

func (d dense) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return TextSize
	case theme.SizeNameCaptionText:
		return SmallTextSize
	case theme.SizeNameSubHeadingText:
		return 15
	case theme.SizeNameHeadingText:
		return 22
	case theme.SizeNamePadding:
		return 3
	case theme.SizeNameInnerPadding:
		return 5
	case theme.SizeNameLineSpacing:
		return 2
	case theme.SizeNameInlineIcon:
		return 16
	case theme.SizeNameInputRadius, theme.SizeNameSelectionRadius:
		return 4
	case theme.SizeNameScrollBar:
		return 10
	}
	return d.Theme.Size(name)
}

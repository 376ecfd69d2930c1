package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"os"

	"golang.org/x/image/draw"
)

// An icon has a second drawing for 16 pixels, where the large one would blur.
type icon struct{ large, small image.Image }

func loadIcon() (i icon, err error) {
	i.large, err = readPNG("assets/icon.png")
	if err != nil {
		return i, err
	}
	i.small, err = readPNG("assets/icon-small.png")
	return i, err
}

func readPNG(path string) (image.Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(data))
}

// png draws the icon at a size, in the middle of a square canvas.
func (i icon) png(size, canvas int) []byte {
	drawing := i.large
	if size == i.small.Bounds().Dx() {
		drawing = i.small
	}
	scaled := image.NewRGBA(image.Rect(0, 0, canvas, canvas))
	draw.CatmullRom.Scale(scaled, scaled.Rect.Inset((canvas-size)/2), drawing, drawing.Bounds(), draw.Src, nil)
	var b bytes.Buffer
	_ = png.Encode(&b, scaled) // a bytes.Buffer takes every write
	return b.Bytes()
}

// ico is Windows' container: a header, 16 bytes about each picture, then the PNGs.
func (i icon) ico() []byte {
	sizes := []int{16, 24, 32, 48, 64, 256}
	header := []byte{0, 0, 1, 0, byte(len(sizes)), 0}
	var pictures []byte
	for _, size := range sizes {
		picture := i.png(size, size)
		header = append(header, byte(size), byte(size), 0, 0, 1, 0, 32, 0) // 256 is written as 0
		header = binary.LittleEndian.AppendUint32(header, uint32(len(picture)))
		header = binary.LittleEndian.AppendUint32(header, uint32(6+16*len(sizes)+len(pictures)))
		pictures = append(pictures, picture...)
	}
	return append(header, pictures...)
}

// icns is Apple's container: a chunk that holds a chunk for each PNG.
func (i icon) icns() []byte {
	chunk := func(kind string, data []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(data))), data...)
	}
	var pictures []byte
	for _, p := range []struct {
		kind string
		size int
	}{{"ic11", 32}, {"ic12", 64}, {"ic07", 128}, {"ic08", 256}, {"ic13", 256}, {"ic09", 512}, {"ic14", 512}} {
		// Mac icons leave a wider margin than others.
		pictures = append(pictures, chunk(p.kind, i.png(p.size*7/8, p.size))...)
	}
	return chunk("icns", pictures)
}

package study

import (
	"bytes"
	"cmp"
	"image/color"
	"regexp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/etio/etio/internal/base/atomicfile"
)

// Sizes in points.
const (
	chartWidth  vg.Length = 600
	legendWidth vg.Length = 150
	panelHeight vg.Length = 135
	titleHeight vg.Length = 24
	margin      vg.Length = 6
	// groupShare is the part of a test's room on the axis that its bars take.
	groupShare = 0.8
)

// seriesColour goes through the palette of Okabe and Ito, which colour-blind readers can tell apart.
func seriesColour(index int) color.Color {
	palette := [...]uint32{0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0xf0e442, 0x999999, 0x332288, 0x882255, 0x44aa99, 0x000000}
	rgb := palette[index%len(palette)]
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// writeChart draws the panels one below another.
func writeChart(path string, f *figure) error {
	height := titleHeight + panelHeight*vg.Length(len(f.panels))
	image := vgsvg.New(chartWidth, height)
	page := draw.New(image)
	page.SetColor(color.White)
	page.Fill(page.Path())
	title := plot.New().Title.TextStyle
	title.Font = sans(11)
	page.FillText(title, vg.Point{X: chartWidth / 2, Y: height - margin}, f.title)

	for i, panel := range f.panels {
		above := titleHeight + panelHeight*vg.Length(i)
		area := draw.Crop(page, margin, -margin, height-above-panelHeight+margin, -above)
		chart, legend := newChart(f, panel)
		chart.Draw(draw.Crop(area, 0, -legendWidth, 0, 0))
		legend.Draw(draw.Crop(area, area.Size().X-legendWidth+margin, 0, 0, -2*margin))
	}
	var text bytes.Buffer
	if _, err := image.WriteTo(&text); err != nil {
		return err
	}
	// Viewers seldom have the font that the text was measured in, but have one of the same widths.
	fallback := regexp.MustCompile(`font-family:[^;]*;font-variant:[^;]*;font-weight:[^;]*;font-style:[^;]*;`)
	return atomicfile.WriteBytes(path, fallback.ReplaceAll(text.Bytes(), []byte("font-family:Arial,Liberation Sans,sans-serif;")))
}

func newChart(f *figure, p panel) (*plot.Plot, plot.Legend) {
	bars := barGroups{bars: p.bars, chance: f.chance}
	for _, bar := range p.bars {
		if !slices.Contains(bars.tests, bar.test) {
			bars.tests = append(bars.tests, bar.test)
		}
		if !slices.Contains(bars.series, bar.series) {
			bars.series = append(bars.series, bar.series)
		}
	}
	chart := plot.New()
	chart.BackgroundColor = nil
	chart.Title.Text, chart.Y.Label.Text = p.title, cmp.Or(p.measure, f.measure)
	chart.Title.TextStyle.Font, chart.Y.Label.TextStyle.Font = sans(10), sans(9)
	chart.X.Tick.Label.Font, chart.Y.Tick.Label.Font = sans(9), sans(8)
	chart.Add(bars)
	chart.NominalX(bars.tests...)
	chart.Y.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		return slices.DeleteFunc(plot.DefaultTicks{}.Ticks(low, high), plot.Tick.IsMinor)
	})

	legend := plot.NewLegend()
	legend.Top, legend.Left, legend.ThumbnailWidth, legend.Padding = true, true, 9, 1.5
	legend.TextStyle.Font = sans(8)
	for i, name := range bars.series {
		legend.Add(name, swatch{seriesColour(i)})
	}
	return chart, legend
}

// barGroups plots bars side by side with their intervals, which plotter.BarChart cannot.
type barGroups struct {
	bars          []bar
	tests, series []string
	chance        float64
}

func (g barGroups) DataRange() (left, right, bottom, top float64) {
	top = 1.2 * g.chance
	for _, bar := range g.bars {
		top = max(top, bar.score.High)
	}
	return -0.5, float64(len(g.tests)) - 0.5, 0, top
}

func (g barGroups) Plot(c draw.Canvas, chart *plot.Plot) {
	x, y := chart.Transforms(&c)
	grey := color.Gray{Y: 120}
	c.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.5}, c.Min.X, y(0), c.Max.X, y(0))
	width := groupShare / float64(max(2, len(g.series)))
	for _, bar := range g.bars {
		if bar.score.Tables == 0 {
			continue
		}
		series := slices.Index(g.series, bar.series)
		centre := float64(slices.Index(g.tests, bar.test)) + width*(float64(series)-float64(len(g.series)-1)/2)
		c.SetColor(seriesColour(series))
		c.Fill(vg.Rectangle{Min: vg.Point{X: x(centre - 0.45*width), Y: y(0)}, Max: vg.Point{X: x(centre + 0.45*width), Y: y(bar.score.Mean)}}.Path())
		c.StrokeLine2(draw.LineStyle{Color: color.Black, Width: 1}, x(centre), y(bar.score.Low), x(centre), y(bar.score.High))
	}
	if g.chance > 0 {
		c.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.5, Dashes: []vg.Length{3, 3}}, c.Min.X, y(g.chance), c.Max.X, y(g.chance))
	}
}

type swatch struct{ colour color.Color }

func (s swatch) Thumbnail(c *draw.Canvas) {
	c.SetColor(s.colour)
	c.Fill(c.Path())
}

package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world/builtin"
)

// A tab is one of Chromium's. It notes any error of a page, and any request beyond the page's own file.
type tab struct {
	ctx    context.Context
	mutex  sync.Mutex
	faults []string
}

func newTab(t *testing.T) *tab {
	path, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("pages are not tried in a browser, which needs chromium on PATH and no -short")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	b := &tab{ctx: ctx}
	if err := chromedp.Listen(ctx, b.hear); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *tab) hear(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *log.EventEntryAdded:
		b.faults = append(b.faults, e.Entry.Text)
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; !strings.HasSuffix(url, "/page.html") && !strings.HasPrefix(url, "blob:") {
			b.faults = append(b.faults, "a request for "+url)
		}
	}
}

func (b *tab) do(t *testing.T, actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		t.Fatal(err)
	}
}

// press is one event, as from a keyboard. KeyEvent goes on to type a key that the page has already taken.
func press(key, text string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kb.KeyDown, Key: key, Text: text})
		return err
	})
}

// await waits until a script's expression is true.
func (b *tab) await(t *testing.T, expression string) {
	t.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[chromedp.Void](expression)); err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
}

// texts returns those of the visible elements that match a selector.
func (b *tab) texts(selector string) []string {
	script := fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)", selector)
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[[]string](script)))
}

// enter gives a field a value.
func (b *tab) enter(t *testing.T, selector, value string) {
	t.Helper()
	b.do(t, chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("change"))`, selector, value)))
}

// inked returns how much of a lane's height its blue line spans, near some share of the way across.
func (b *tab) inked(column string, across float64) float64 {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[float64](fmt.Sprintf(`{
		const plot = document.querySelector('section > .viewer [aria-label="%s over time"]');
		const [canvas, area] = [plot.querySelector("canvas"), plot.querySelector(".u-over")];
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
		copy.drawImage(canvas, 0, 0);
		const { data } = copy.getImageData(area.offsetLeft + %g * area.offsetWidth - 8, 0, 16, canvas.height);
		const rows = new Set();
		for (let i = 0; i < data.length; i += 4) if (data[i + 2] > data[i] + 100 && data[i + 3] > 100) rows.add(i >> 6);
		rows.size / canvas.height;
	}`, column, across))))
}

// try opens a page on a wide screen and runs a test on it. Then it opens every fold, at a phone's width.
func (b *tab) try(t *testing.T, page Page, test func(t *testing.T)) {
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, must(page.HTML()), 0o666); err != nil {
		t.Fatal(err)
	}
	b.do(t, chromedp.EmulateViewport(1000, 700), chromedp.Navigate("file://"+filepath.ToSlash(path)))
	b.await(t, `document.querySelectorAll(".drawing").length == document.querySelectorAll(".drawing > svg").length && !document.querySelector(".viewer > p")`)
	test(t)
	b.do(t, chromedp.EmulateViewport(320, 600), chromedp.Evaluate[chromedp.Void](`document.querySelectorAll("details").forEach(d => d.open = true)`))
	b.await(t, "innerWidth == 320 && document.documentElement.scrollWidth <= 320")
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.faults != nil {
		t.Errorf("the page has faults: %q", b.faults)
	}
	b.faults = nil
}

func wantAmong(t *testing.T, texts []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) }) {
			t.Errorf("no %s among %q", part, texts)
		}
	}
}

func TestPagesInChromium(t *testing.T) {
	b := newTab(t)
	boiler := boilerModel(t)

	t.Run("check", func(t *testing.T) {
		a := audit(t, NewAudit(boiler, piaget.CheckOptions{}), example("boiler-today.csv"))
		b.try(t, a.Page("boiler.json"), func(t *testing.T) {
			if shown := b.texts(".findings li, .story td"); len(shown) > 0 {
				t.Errorf("before any click, the page shows %q", shown)
			}
			for rank, choose := range []chromedp.Action[chromedp.Void]{
				chromedp.Click(chromedp.CSS(`section > .viewer .pins a[href="#incident-1"]`)),
				chromedp.Steps(chromedp.Focus(chromedp.CSS(`section > .viewer .pins a[href="#incident-2"]`)), press("Enter", kb.Enter)),
			} {
				b.do(t, choose)
				id, r := fmt.Sprint("#incident-", rank+1), a.kept[rank]
				b.await(t, fmt.Sprintf("document.activeElement.matches('%s[open]:has(canvas) > summary') && document.activeElement.getBoundingClientRect().bottom < innerHeight", id))
				wantAmong(t, b.texts(id+" .findings li"), r.Findings[0].Rule)
				wantAmong(t, b.texts(id+" tr:has(mark)"), fmt.Sprint(r.Findings[0].Line))
				wantAmong(t, b.texts(id+" .name b"), r.Columns...)
				b.do(t, chromedp.Click(chromedp.CSS(id+" .more > summary")))
				b.await(t, fmt.Sprintf("document.querySelectorAll('%s .more li').length == %d", id, r.size))
			}

			b.do(t, press("/", "/"), chromedp.KeyEvent("FEED below"))
			found := b.texts(".item")
			if wantAmong(t, found, "turns on when level falls below 40"); slices.Contains(b.texts("h2"), "Incidents") {
				t.Errorf("a search leaves %q", b.texts("h2"))
			}
			b.do(t, chromedp.KeyEvent(" unheard-of"))
			if wantAmong(t, b.texts("#found"), "No matches"); len(b.texts(".item, .lane")) > 0 {
				t.Errorf("a vain search leaves %q", b.texts(".item, .lane"))
			}
			b.do(t, chromedp.KeyEvent(kb.Escape))
			wantAmong(t, b.texts("section > .viewer .name"), "temp", "burner")
		})
	})

	t.Run("filters and zoom", func(t *testing.T) {
		a := audit(t, NewAudit(boiler, piaget.CheckOptions{}), example("boiler-today.csv"))
		b.try(t, a.Page("boiler.json"), func(t *testing.T) {
			wantListed := func(want string) {
				t.Helper()
				if got := strings.Join(b.texts(".incident > summary .rank"), " "); got != want {
					t.Errorf("the list has %q, want %q", got, want)
				}
			}
			wantInView := func(from, to string) {
				t.Helper()
				b.await(t, fmt.Sprintf(`[...document.querySelectorAll("section > .viewer input")].map(i => i.value.slice(11)).join() == "%s,%s"`, from, to))
			}
			b.enter(t, "#filters select", "temp") // which the spike's rule only mentions
			wantListed("1")
			b.enter(t, "#filters select", "pressure")
			wantListed("1 4")
			b.enter(t, "#filters select", "")
			b.enter(t, "#filters label:first-of-type input", "2026-03-04 14:00")
			b.enter(t, "#filters label:last-of-type input", "22:00")
			wantListed("2 3")
			wantInView("14:00", "22:00")
			b.do(t, chromedp.Click(chromedp.CSS(`section > .viewer [title="Zoom in"]`)))
			wantInView("16:00", "20:00")
			b.do(t, chromedp.Click(chromedp.CSS(`section > .viewer [title="Earlier"]`)))
			wantInView("14:00", "18:00")
			if gap, beside := b.inked("temp", 1.4/4), b.inked("temp", 3.0/4); gap > 0 || beside == 0 {
				t.Errorf("the line covers %g of the height in the gap, and %g beside it", gap, beside)
			}
			b.do(t, chromedp.Click(chromedp.CSS(`section > .viewer [aria-label="Hide gas"]`)))
			b.await(t, `!document.querySelector('[aria-label="gas over time"]')`)
			b.enter(t, "section > .viewer select", "gas")
			b.await(t, `!!document.querySelector('[aria-label="gas over time"] canvas')`)
		})
	})

	t.Run("a wild value", func(t *testing.T) {
		lines := strings.Split(example("boiler.csv"), "\n")
		cells := strings.Split(lines[4000], ",")
		cells[1] = "50000"
		lines[4000] = strings.Join(cells, ",")
		b.try(t, audit(t, NewAudit(boiler, piaget.CheckOptions{}), strings.Join(lines, "\n")).Page("boiler.json"), func(t *testing.T) {
			if height := b.inked("temp", 0.5); height < 0.3 {
				t.Errorf("the other values cover %g of the height", height)
			}
		})
	})

	t.Run("light and dark", func(t *testing.T) {
		b.try(t, ModelPage("boiler.json", boiler, boiler.Explain()), func(t *testing.T) {
			wantAmong(t, b.texts(".card .lane:has(canvas) .name"), "40, 60", "55, 70")
			for scheme, darker := range map[string]string{"light": "<", "dark": ">"} {
				features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
				must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}))
				b.await(t, `(s => parseInt(s.color.slice(4)) `+darker+` parseInt(s.backgroundColor.slice(4)))(getComputedStyle(document.body))`)
			}
		})
	})

	t.Run("text stays text", func(t *testing.T) {
		log, _ := latches(300, 3, func(row int) bool { return row == 100 })
		a := audit(t, NewAudit(latchModel(t), piaget.CheckOptions{}), asCSV(log))
		b.try(t, a.Page(hold+strings.Repeat("long", 40)), func(t *testing.T) {
			b.do(t, chromedp.Click(chromedp.CSS("#incident-1 > summary")))
			wantAmong(t, b.texts(".drawing text"), hold, `"\""`, lamp)
			wantAmong(t, b.texts(".story td, .story th"), hold, tap, lamp, lit)
			wantAmong(t, b.texts("section > .viewer :is(.keys div, .name)"), hold, tap, lamp, lit)
			b.do(t, press("/", "/"), chromedp.KeyEvent(lit))
			wantAmong(t, b.texts(".claims b"), lamp+" = "+lit)
			b.await(t, `document.scripts.length == 1 && document.images.length == 0`)
		})
	})

	t.Run("gist", func(t *testing.T) {
		w := must(builtin.Open("squad:scenario=far"))
		learner := must(gist.NewLearner(w.Spec(), gist.Options{Seed: 1}))
		if err := learner.Train(t.Context(), w, 150); err != nil {
			t.Fatal(err)
		}
		model := must(piaget.NewGistModel(w.Spec().Layout(), learner.Gist()))
		b.try(t, ModelPage("squad.json", model, model.Explain()), func(t *testing.T) {
			wantAmong(t, b.texts(".drawing text"), "crawl (", "goal")
			wantAmong(t, b.texts(".chart .label"), "crawl")
			b.await(t, `[".trails", ".band", ".line"].every(kind => document.querySelector(".card .frame " + kind).getBBox().width > 0)`)
		})
	})

	t.Run("plot", func(t *testing.T) {
		plot := Plot{Lines: []Line{{Name: "only", X: []float64{0, 10000}, Y: []float64{5, 3}, Error: []float64{1, 1}}}}
		b.try(t, Page{Blocks: []Block{Table{{strings.Repeat("wide", 50)}}, plot}}, func(t *testing.T) {
			wantAmong(t, b.texts(".legend, .x"), "only", "10000")
		})
	})
}

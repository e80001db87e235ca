package report

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/piaget/piaget"
)

// openInFirefox shows an address until the test ends. All else that Firefox asks for goes to the same server.
func openInFirefox(t *testing.T, server *httptest.Server, address string) {
	path, err := exec.LookPath("firefox-esr")
	if err != nil {
		t.Skip("pages are not tried in Firefox, which needs firefox-esr on PATH")
	}
	host, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	settings := `user_pref("network.proxy.type", 1); user_pref("network.proxy.failover_direct", false); user_pref("network.proxy.allow_bypass", false);` + "\n"
	for _, scheme := range []string{"http", "ssl"} {
		settings += fmt.Sprintf("user_pref(\"network.proxy.%s\", %q); user_pref(\"network.proxy.%[1]s_port\", %[3]s);\n", scheme, host, port)
	}
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(settings), 0o666); err != nil {
		t.Fatal(err)
	}
	firefox := exec.CommandContext(t.Context(), path, "--headless", "--no-remote", "--profile", profile, address)
	// Waiting for its output to close is waiting for its children, which write to the profile too.
	firefox.Env, firefox.Stderr, firefox.WaitDelay = append(os.Environ(), "HOME="+profile), &strings.Builder{}, 10*time.Second
	if err := firefox.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { firefox.Wait() })
}

func openInChromium(t *testing.T, _ *httptest.Server, address string) {
	newTab(t).do(t, chromedp.Navigate(address))
}

func TestNoTextIsCutOnATabletAPhoneOrPaper(t *testing.T) {
	if testing.Short() {
		t.Skip("pages are not tried in a browser with -short")
	}
	log, _ := latches(300, 3, func(row int) bool { return row == 100 })
	log[150][3] = strings.Repeat("a long symbol ", 4)
	pages := []Page{
		audit(t, NewAudit(boilerModel(t), piaget.CheckOptions{}), example("boiler-today.csv")).Page("boiler.json"),
		audit(t, NewAudit(latchModel(t), piaget.CheckOptions{}), asCSV(log)).Page(strings.Repeat("long", 40)),
		ModelPage("boiler.json", boilerModel(t), boilerModel(t).Explain()),
	}
	type result struct {
		Faults []string
		Labels int
	}
	for name, open := range map[string]func(*testing.T, *httptest.Server, string){"Chromium": openInChromium, "Firefox": openInFirefox} {
		t.Run(name, func(t *testing.T) {
			results, routes := make(chan result, 1), http.NewServeMux()
			routes.Handle("GET /cut.html", http.FileServer(http.Dir("testdata")))
			for i, page := range pages {
				routes.HandleFunc(fmt.Sprint("GET /page/", i), func(w http.ResponseWriter, _ *http.Request) { w.Write(must(page.HTML())) })
			}
			routes.HandleFunc("POST /result", func(_ http.ResponseWriter, r *http.Request) {
				var found result
				json.NewDecoder(r.Body).Decode(&found)
				results <- found
			})
			server := httptest.NewServer(routes)
			t.Cleanup(server.Close)
			open(t, server, fmt.Sprint(server.URL, "/cut.html?pages=", len(pages)))
			select {
			case found := <-results:
				if len(found.Faults) > 0 || found.Labels == 0 {
					t.Errorf("with %d labels drawn, this is cut:\n%s", found.Labels, strings.Join(found.Faults, "\n"))
				}
			case <-time.After(3 * time.Minute):
				t.Error("the browser gave no result")
			}
		})
	}
}

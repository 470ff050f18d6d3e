// Package pages holds what the workbench and the report share: their built scripts and style, and the
// descriptions of columns and graphs that those draw. The TypeScript is in _source, and `npm run build`
// there writes the folder built.
package pages

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
)

// MaxColumns is as many as a page can usefully show.
const MaxColumns = 200

var (
	//go:embed built/workbench.js
	workbenchScript string
	//go:embed built/workbench.css
	workbenchStyle string
	//go:embed built/report.js
	reportScript string
	//go:embed built/report.css
	reportStyle string
)

// Assets are a page's script and style, for its template to inline.
type Assets struct {
	Script template.JS
	Style  template.CSS
	// Policy is a Content-Security-Policy that runs this script alone, and loads nothing.
	Policy string
}

// Workbench returns the assets of `etio serve`.
func Workbench() Assets { return newAssets(workbenchScript, workbenchStyle) }

// Report returns the assets of `etio report`.
func Report() Assets { return newAssets(reportScript, reportStyle) }

func newAssets(script, style string) Assets {
	digest := sha256.Sum256([]byte(script))
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" +
		base64.StdEncoding.EncodeToString(digest[:]) + "'"
	return Assets{template.JS(script), template.CSS(style), policy}
}

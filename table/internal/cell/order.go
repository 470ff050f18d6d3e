package cell

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Ranks gives each label a number that rises with it, or nil unless the labels show an order: as
// steps of a common scale, as bands of numbers, or by numbering the steps of a scale.
// name is their column's.
func Ranks(name string, labels []string) []float64 {
	keys := make([]string, len(labels))
	for i, label := range labels {
		keys[i] = Key(label)
	}
	if len(keys) == 2 && (!ordersPair(keys[0]) || !ordersPair(keys[1])) {
		return nil
	}
	if len(keys) > 2 && slices.ContainsFunc(words(Key(name)+" "+keys[0]), func(word string) bool { return word == "stage" || word == "grade" }) {
		ranks := ranksOnAny([]string{"0,i,ii,iii,iv,v"}, keys)
		if ranks != nil {
			return ranks
		}
	}
	for _, rank := range []func([]string) []float64{scaleRanks, bandRanks, numberedRanks} {
		ranks := rank(keys)
		if ranks != nil {
			return ranks
		}
	}
	return nil
}

// ordersPair reports whether a label takes two categories out of the alphabet's order. Their order
// gives an effect its sign, so scripts depend on this list staying as it is.
func ordersPair(key string) bool {
	const steps = ",none,low,med,mid,medium,moderate,normal,high,absent,minimal,slight,mild,severe,critical,tiny,small,large,big,huge,xxs,xs,s,m,l,xl,xxl," +
		"poor,bad,fair,average,ok,good,excellent,never,rarely,seldom,occasionally,sometimes,often,frequently,usually,always," +
		"disagree,neutral,neither agree nor disagree,agree,dissatisfied,satisfied,first,second,third,fourth,fifth,"
	step := strings.NewReplacer("very ", "", "strongly ", "", "somewhat ", "").Replace(strings.ReplaceAll(key, "_", " "))
	return strings.Contains(steps, ","+step+",")
}

var scales = [...]string{
	"none,no,zero,lowest,very low,low,lower,lo,below average,lower middle,med,mid,middle,medium,intermediate,moderate,average,normal,upper middle,above average,hi,high,higher,upper,very high,highest",
	"none,absent,minimal,slight,light,mild,medium,moderate,heavy,severe,very severe,extreme,critical",
	"tiny,very small,small,medium,large,big,very large,extra large,huge",
	"very short,short,medium,long,tall,very long",
	"very weak,weak,medium,moderate,strong,very strong",
	"xxs,xs,s,m,l,xl,xxl",
	"l,m,h",
	"terrible,very poor,very bad,poor,bad,fair,average,ok,neutral,satisfactory,good,very good,excellent",
	"much worse,worse,slightly worse,same,about the same,no change,unchanged,slightly better,better,much better",
	"never,almost never,rarely,seldom,occasionally,sometimes,often,frequently,usually,very often,almost always,always",
	"never,yearly,monthly,weekly,daily",
	"not at all,not very,a little,slightly,somewhat,moderately,fairly,quite,quite a bit,very,a lot,very much,extremely",
	"first,second,third,fourth,fifth",
	twoSided("disagree", "agree"), twoSided("dissatisfied", "satisfied"), twoSided("unsatisfied", "satisfied"), twoSided("unlikely", "likely"),
	twoSided("unhappy", "happy"), twoSided("negative", "positive"), twoSided("unimportant", "important"), twoSided("oppose", "support"),
}

func twoSided(low, high string) string {
	return strings.NewReplacer("L", low, "H", high).Replace("extremely L,strongly L,very L,L,somewhat L,slightly L," +
		"neutral,neither,undecided,neither H nor L,neither L nor H,slightly H,somewhat H,H,very H,strongly H,extremely H")
}

func words(key string) []string {
	return strings.FieldsFunc(key, func(r rune) bool { return r == ' ' || r == '_' || r == '-' })
}

func scaleRanks(keys []string) []float64 { return ranksOnAny(scales[:], keys) }

// ranksOnAny also takes labels that share a first or last word, such as "stage ii" or "low income".
func ranksOnAny(scales, keys []string) []float64 {
	phrases := make([][]string, len(keys))
	for i, key := range keys {
		phrases[i] = words(key)
	}
	for _, trim := range [...][2]int{{0, 0}, {1, 0}, {0, 1}} {
		for _, scale := range scales {
			ranks := ranksOn(scale, phrases, trim[0], trim[1])
			if ranks != nil {
				return ranks
			}
		}
	}
	return nil
}

// ranksOn leaves out the first and last words of each phrase, if they are the same in all.
func ranksOn(scale string, phrases [][]string, first, last int) []float64 {
	var ranks []float64
	for _, phrase := range phrases {
		end := len(phrase) - last
		if end <= first || !slices.Equal(phrase[:first], phrases[0][:first]) || !slices.Equal(phrase[end:], phrases[0][len(phrases[0])-last:]) {
			return nil
		}
		label, step := strings.Join(phrase[first:end], " "), -1
		if strings.Contains(scale, label) {
			step = slices.Index(strings.Split(scale, ","), label)
		}
		if step < 0 {
			return nil
		}
		ranks = append(ranks, float64(step))
	}
	return ranks
}

// band is a label such as "18-24", "65+", "under $5,000" or "3rd".
type band struct {
	low, high float64
	unit      string // the words that say neither
}

var bandNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(^|[\s(\[,<>=])(-))?(\d{1,3}(?:,\d{3})+\b|\d+(?:\.\d+)?(?:e\+\d+)?)(k\b|(?:st|nd|rd|th)\b)?`)
})

func parseBand(key string) (b band, ok bool) {
	if key == "none" || key == "never" {
		return band{}, true
	}
	if !strings.ContainsAny(key, "0123456789") {
		return band{}, false
	}
	var numbers []float64
	for _, match := range bandNumber().FindAllStringSubmatch(key, 3) {
		sign := match[2]
		if len(numbers) > 0 && match[1] == " " && !strings.Contains(key, " to ") && !strings.Contains(key, ", ") {
			sign = "" // the dash of "18 -24"
		}
		number, _ := strconv.ParseFloat(sign+strings.ReplaceAll(match[3], ",", ""), 64)
		if match[4] == "k" {
			number *= 1000
		}
		numbers = append(numbers, number)
	}
	isRange := strings.ContainsAny(key, "-–—~[]") || strings.Contains(key, "to") || strings.Contains(key, " and ")
	if len(numbers) > 2 || len(numbers) == 2 && !isRange {
		return band{}, false
	}
	b.low, b.high = numbers[0], numbers[len(numbers)-1]
	below, above := strings.ContainsAny(key, "<≤") || strings.Contains(key, "-inf"), strings.ContainsAny(key, ">≥+")
	for _, word := range strings.FieldsFunc(bandNumber().ReplaceAllString(key, " "), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "under", "below", "less", "fewer", "younger", "lt":
			below = true
		case "over", "above", "more", "older", "plus", "greater", "higher", "least", "inf":
			above = true
		case "up":
			below, above = strings.Contains(key, "up to"), !strings.Contains(key, "up to")
		case "to", "than", "or", "and", "at", "between", "from":
		default:
			if strings.Index(key, word) < strings.IndexAny(key, "0123456789") && word != "age" && word != "aged" && word != "ages" {
				return band{}, false // a name, such as "region 1"
			}
			b.unit += strings.TrimSuffix(word, "s")
		}
	}
	switch {
	case len(numbers) == 2:
	case below:
		b.low = math.Inf(-1)
	case above:
		b.high = math.Inf(1)
	}
	return b, b.low <= b.high
}

// bandRanks needs bands in one unit that do not overlap. Bare numbers alone are codes.
func bandRanks(keys []string) []float64 {
	if !slices.ContainsFunc(keys, func(key string) bool { return strings.Trim(key, "0123456789.") != "" && !IsNumber(key) }) {
		return nil
	}
	bands, unit := make([]band, len(keys)), ""
	for i, key := range keys {
		b, ok := parseBand(key)
		unit = cmp.Or(unit, b.unit)
		if !ok || b.unit != "" && b.unit != unit {
			return nil
		}
		bands[i] = b
	}
	if unit != "" && slices.ContainsFunc(bands, func(b band) bool { return b.unit == "" && b.low == b.high && b.low > 1 }) {
		return nil // codes such as 23 and 7p
	}
	sorted := slices.SortedFunc(slices.Values(bands), func(a, b band) int { return cmp.Or(cmp.Compare(a.high, b.high), cmp.Compare(a.low, b.low)) })
	for i := 1; i < len(sorted); i++ {
		before, after := sorted[i-1], sorted[i]
		if before.low == after.low && before.high == after.high || after.low < before.high && !math.IsInf(after.low, -1) {
			return nil
		}
	}
	ranks := make([]float64, len(keys))
	for i, b := range bands {
		ranks[i] = float64(slices.Index(sorted, b))
	}
	return ranks
}

var numberedLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[(\[]?(-?\d{1,2})(?:$|[-–_.:=)\]( ]+(.*))`) })

// numberedRanks takes "1 - Poor" to "5 - Excellent". Surveys number races and regions too, so the
// words of some step must speak of degree.
func numberedRanks(keys []string) []float64 {
	var ranks []float64
	graded := 0
	for _, key := range keys {
		match := numberedLabel().FindStringSubmatch(key)
		if match == nil {
			return nil
		}
		rank, _ := strconv.ParseFloat(match[1], 64)
		if slices.Contains(ranks, rank) {
			return nil
		}
		ranks = append(ranks, rank)
		if slices.ContainsFunc(words(strings.Trim(match[2], "()")), speaksOfDegree) {
			graded++
		}
	}
	if graded == 0 || slices.Max(ranks)-slices.Min(ranks) > float64(len(ranks)) { // 9 - Refused is no step
		return nil
	}
	return ranks
}

func speaksOfDegree(word string) bool {
	if strings.ContainsAny(word, "0123456789<>") {
		return true
	}
	if len(word) < 3 || slices.Contains([]string{"none", "never", "same", "support", "light"}, word) { // as common among plain categories
		return false
	}
	return slices.Contains([]string{"strongly", "least", "most", "best", "worst", "completely"}, word) ||
		slices.ContainsFunc(scales[:], func(scale string) bool { return strings.Contains(","+scale+",", ","+word+",") })
}

package rank

import (
	"slices"
	"strings"
	"unicode"

	"greppy/index/meaning/terms"
)

// A style is a kind of question. Each has weights of its own, and a question is a blend of them.
type style int

const (
	description style = iota // of what one definition does
	topic                    // that some files are about
	report                   // of a fault, or of a change to make
	styles
)

// blend says how much a question is of each style. The parts add up to 1.
func blend(title, body string) (parts [styles]float32) {
	parts[report] = reportness(title, body)
	parts[topic] = (1 - parts[report]) * breadth(terms.Words(title))
	parts[description] = 1 - parts[report] - parts[topic]
	return parts
}

// reportness tells a report by its length, by words of complaint or change, and by being written out as a sentence.
func reportness(title, body string) float32 {
	words := terms.Words(title)
	if len(words) < 3 && body == "" {
		return 0
	}
	const complaints = " fix fixes fixed bug regression crash crashes broken wrong wrongly incorrect incorrectly doesn isn shouldn" +
		" hangs leaks unexpected unexpectedly refactor deprecate improve "
	complains := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(complaints, " "+word+" ") })
	isSentence := strings.HasSuffix(title, ".") && strings.ContainsFunc(title, unicode.IsUpper)
	length := float32(len(strings.Fields(body))) / 8
	return min(1, length+0.8*indicator(complains)+0.8*indicator(isSentence)+0.5*indicator(len(words) > 20))
}

// isChatter reports whether a lower-case word is one that any report has, whatever it is about.
func isChatter(word string) bool {
	const chatter = " about actual actually after again also although any anymore appears because before behavior behaviour both bug" +
		" cannot cause caused causes commit could currently d didn doesn don e either even expected fix fixed fixes fixing g get gets got happen" +
		" happens hello here hi however instead isn issue just like ll longer m make makes may me might more much my need needed needs no not now" +
		" only other our please pr previously problem rather re really reproduce same see seem seems should since some something still sure" +
		" thanks think though too traceback tried unexpected us use used uses using ve very want way while without won work works "
	return strings.Contains(chatter, " "+word+" ")
}

// breadth tells a description ("merge two sorted lists") from a topic ("error
// handling", "how are jobs scheduled") by its grammar: a description is a sentence
// with articles, and opens with a verb.
func breadth(words []string) float32 {
	if len(words) == 0 || words[0] == "how" || words[0] == "why" {
		return 1
	}
	b := float32(1)
	takesObject := len(words) > 2 && slices.Contains([]string{"a", "an", "the", "each", "every"}, words[1])
	if takesObject || isVerb(words[0]) || isVerb(strings.TrimSuffix(words[0], "s")) {
		b -= 0.85
	}
	if slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"a", "an", "the", "it", "its", "this", "that", "whose", "if", "whether", "when", "each", "every", "one", "two"}, word)
	}) {
		b -= 0.7
	}
	if words[0] == "where" || words[0] == "when" || words[0] == "what" {
		return 0.6
	}
	return max(b, 0)
}

// isVerb knows the common verbs of programming that are seldom the first word of a noun phrase.
func isVerb(word string) bool {
	const verbs = " accept acquire add adjust advance allocate append apply ask assign attach avoid calculate cancel cast change check choose" +
		" clear close collect combine compare compute concatenate consume convert copy count create decide decode define delete derive" +
		" describe detect determine disable discard drop emit enable encode ensure escape evaluate expand explain extract fetch fill find" +
		" flatten flush format generate get give group guess handle initialize insert interpret invoke is iterate join keep let load look" +
		" make mark merge move normalize open parse pick prevent print produce pull put raise read refuse register reject remove rename" +
		" render replace report reset resolve restore restrict retrieve retry return run save scan send set show skip sort split start stop" +
		" strip take tell throw translate trim truncate try turn update use validate verify wait walk warn wrap write build "
	return strings.Contains(verbs, " "+word+" ")
}

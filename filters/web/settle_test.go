package web_test

import "testing"

// patient gives an action a minute to wait for what it started, however busy the machine is.
const patient = ` --timeout 5m`

func TestActionWaitsForWhatItStarted(t *testing.T) {
	u := browsing(t)
	u.run(`web goto $SITE/later.html`)
	for id, want := range map[string]string{
		"ok": `- dialog "Sure?"`, "steps": `+ "apple"`, "frames": `+ "drawn"`, "late": `+ "late"`,
		"nothing": "no change in", "cancelled": "no change in",
	} {
		u.run(`web click id=` + id + patient).has(want).lacks("still")
	}
	u.run(`web do click id=steps` + patient + ` :: extract id=log`).is("apple")
}

func TestActionSaysThatThePageIsStillChanging(t *testing.T) {
	u := browsing(t)
	u.run(`web goto $SITE/later.html`)
	u.run(`web click id=far`).has("nothing new yet; the page may still be changing (a timer is due in").lacks("no change")
	u.run(`web click id=hang --json`).has("nothing new yet; the page is still changing (1 request)", `"changing":true`)
	u.run(`web do click id=flash` + patient + ` :: extract id=log`).is("Copied").has("click: done; the page is still changing (a timer)")
	// A wait says itself what is expected.
	u.run(`web do reload :: click id=flash` + patient + ` :: wait text=Copied`).lacks("still")
}

func TestActionInAFrameWaitsForIt(t *testing.T) {
	u := browsing(t)
	u.run(`web do goto "$SITE/frames.html?frame=/later.html" :: wait id=ok :: click id=ok` + patient).has(`- dialog "Sure?"`)
}

func TestPassingMessageIsReported(t *testing.T) {
	u := browsing(t)
	// The message stays for a number of greppy's looks at the page, and not for a time.
	u.run(`web do goto $SITE/later.html :: js '
		flash.onclick = () => {
			const shown = log.animate({opacity: 0}, 1e6);
			let looks = 0;
			say("Copied");
			addEventListener("greppy-ask-timers", () => { if (++looks === 10) { shown.cancel(); say("idle") } });
		}' :: click id=flash`+patient).
		has("the page is as before, but for a moment had", `+ "Copied"`)
}

"""English forms that no stemmer brings home: one asks what she *gives*, and the book has *gave*."""

# The plain form, then the others. Those that are also common words of their own are left out:
# rose, ground, wound, bit, bore.
_FORMS = """
arise arose arisen|awake awoke awoken|bear borne|beat beaten|become became|befall befell befallen
begin began begun|behold beheld|bend bent|bid bade bidden|bind bound|bite bitten|bleed bled
blow blew blown|break broke broken|breed bred|bring brought|build built|burn burnt|buy bought
catch caught|choose chose chosen|cling clung|come came|creep crept|deal dealt|dig dug
draw drew drawn|dream dreamt|drink drank drunk|drive drove driven|dwell dwelt|eat ate eaten
fall fell fallen|feed fed|feel felt|fight fought|find found|flee fled|fling flung|fly flew flown
forbid forbade forbidden|forget forgot forgotten|forgive forgave forgiven|forsake forsook forsaken
freeze froze frozen|get got gotten|give gave given|go went gone goes|grow grew grown|hang hung
hear heard|hide hid hidden|hold held|keep kept|kneel knelt|know knew known|lay laid|lead led
lean leant|leap leapt|learn learnt|leave left|lend lent|lie lain|light lit|lose lost|make made
mean meant|meet met|mistake mistook mistaken|overcome overcame|overhear overheard
overtake overtook overtaken|pay paid|ride rode ridden|ring rang rung|rise risen|run ran|say said
see saw seen|seek sought|sell sold|send sent|sew sewn|shake shook shaken|shine shone|shoot shot
show shown|shrink shrank shrunk|sing sang sung|sink sank sunk|sit sat|slay slew slain|sleep slept
slide slid|smell smelt|speak spoke spoken|speed sped|spend spent|spill spilt|spin spun|spit spat
spring sprang sprung|stand stood|steal stole stolen|stick stuck|sting stung|stride strode
strike struck stricken|strive strove striven|swear swore sworn|sweep swept|swell swollen
swim swam swum|swing swung|take took taken|teach taught|tear tore torn|tell told|think thought
throw threw thrown|tread trod trodden|understand understood|undertake undertook undertaken
wake woke woken|wear wore worn|weave wove woven|weep wept|win won|withdraw withdrew withdrawn
wring wrung|write wrote written
calf calves|child children|dwarf dwarves|elf elves|foot feet|goose geese|half halves|hoof hooves
knife knives|loaf loaves|man men|mouse mice|ox oxen|scarf scarves|shelf shelves|thief thieves
tooth teeth|wife wives|wolf wolves|woman women
"""

PLAIN_FORMS = {
    form: forms.split()[0]
    for forms in _FORMS.replace("\n", "|").split("|")
    for form in forms.split()[1:]
}

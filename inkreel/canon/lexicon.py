"""Families of words that name the same value. A word in two families agrees with both."""

from inkreel.canon.words import Synonyms

COLOURS = Synonyms("""
green: emerald jade olive moss mossy verdant viridian greenish malachite teal turquoise aquamarine
  / zelený smaragdový nefritový olivový mechový nazelenalý zelenkavý brčálový tyrkysový zeleň
blue: sapphire azure cobalt cerulean navy indigo cornflower periwinkle bluish teal turquoise
  aquamarine ultramarine / modrý safírový azurový blankytný pomněnkový chrpový kobaltový namodralý
  tyrkysový modravý sivý modř
brown: chestnut chocolate coffee mahogany walnut umber brunette brunet hazel auburn amber tawny
  caramel russet brownish mousy sorrel bronze tan / hnědý kaštanový čokoládový kávový oříškový
  mahagonový brunet bruneta jantarový nahnědlý karamelový snědý
black: raven jet ebony coal ink inky obsidian onyx sable / černý havraní uhlový ebenový vraný uhel
gray: slate ash ashen silver silvery steel steely pewter flint smoke smoky charcoal grizzled grayish
  gunmetal / šedý šedivý sivý popelavý stříbrný ocelový břidlicový prošedivělý našedlý
white: snowy ivory silver silvery platinum cream milky / bílý sněhový stříbrný bělostný platinový
red: ginger auburn copper coppery crimson scarlet ruby rust russet reddish redhead carrot vermilion
  strawberry burgundy maroon / červený rudý zrzavý rezavý ryšavý měděný šarlatový karmínový rusý
  zrzek zrzka nazrzlý vínový
yellow: blond blonde gold golden flaxen straw honey sandy amber tawny platinum wheat topaz
  / žlutý blond blonďatý blondýna plavý zlatý zlatavý medový slámový jantarový platinový pšeničný
violet: purple lilac lavender amethyst mauve indigo / fialový purpurový ametystový šeříkový
orange: amber ginger copper / oranžový; pink: rosy / růžový
""")

TONES = Synonyms("dark: / tmavý temný; fair: / světlý")
COLOURS_OF_TONE = {
    "dark": {"black", "brown"},
    "fair": {"yellow", "white", "gray", "blue", "green", "red", "pink"},
}

SIDES = Synonyms("""
left: lefty leftie lefthanded southpaw sinistral / levý levák levačka levoruký vlevo nalevo levice
right: righty righthanded dextral / pravý pravák pravačka pravoruký vpravo napravo pravice
both: ambidextrous either / obě oba oběma obou obouruký obouruč ambidextr
north: northern / sever severní; south: southern / jih jižní
east: eastern / východ východní; west: western / západ západní
""")

BODY = Synonyms("""
arm: hand wrist forearm palm fist finger thumb elbow shoulder
  / ruka paže zápěstí předloktí dlaň pěst prst loket rameno levice pravice obouruč
leg: foot knee ankle thigh shin calf heel / noha chodidlo koleno kotník stehno lýtko pata
head: face cheek jaw chin brow eyebrow forehead temple eye ear lip nose
  / hlava obličej tvář líce čelist brada obočí čelo spánek oko ucho ret nos
neck: throat nape / krk hrdlo šíje; trunk: chest back belly hip ribs / hruď záda břicho bok
""")

SEXES = Synonyms("""
female: woman girl f lady feminine / žena ženský dívka samice
male: man boy m masculine / muž mužský chlapec samec
""")

KINDS = Synonyms("""
human: man woman girl boy mortal person / člověk lidský žena muž smrtelník
elf: elven elvish elfin / elfka elfí elfský; dwarf: dwarven dwarfish / trpaslík trpaslice trpasličí
dog: hound puppy terrier collie spaniel mastiff sheepdog wolfhound retriever mongrel canine bitch
  / pes fena štěně ovčák jezevčík teriér voříšek psí
cat: kitten tomcat tabby feline / kočka kocour kotě; wolf: / vlk vlčice
horse: mare stallion gelding pony colt / kůň klisna hřebec valach kobyla
dragon: wyrm drake / drak dračice saň; robot: android automaton machine / robot android stroj
vampire: / upír upírka; orc: ork / skřet ork
iron: steel metal / železo železný ocel ocelový kov kovový litina
bronze: metal / bronz kov kovový; brass: metal / mosaz mosazný kov kovový
copper: metal / měď měděný kov kovový; silver: metal sterling / stříbro stříbrný kov kovový
gold: golden metal / zlato zlatý kov kovový
oak: oaken wood wooden timber / dub dřevo dřevěný; pine: wood wooden timber / borovice dřevo dřevěný
yew: wood wooden / tis dřevo dřevěný; ash: wood wooden / jasan dřevo dřevěný
ebony: wood wooden / eben dřevo dřevěný; walnut: wood wooden / ořech dřevo dřevěný
granite: stone rock / žula žulový kámen kamenný; marble: stone rock / mramor kámen kamenný
sandstone: stone rock / pískovec kámen kamenný; limestone: stone rock / vápenec kámen kamenný
glass: crystal / sklo skleněný křišťál; bone: ivory / kost kostěný slonovina
leather: hide / kůže kožený; brick: / cihla; wool: woolen woollen / vlna vlněný
eldest: oldest first firstborn elder older / nejstarší prvorozený první starší
youngest: last younger / nejmladší poslední mladší benjamínek
czech: bohemian moravian / Čech Češka český čeština Moravan
slovak: / Slovák Slovenka slovenský slovenština; polish: pole / Polák Polka polský polština
german: / Němec Němka německý němčina; hungarian: magyar / Maďar Maďarka maďarský maďarština
russian: / Rus Ruska ruský ruština; italian: / Ital Italka italský italština
french: frenchman frenchwoman france / Francouz Francouzka francouzský francouzština
english: englishman englishwoman england british / Angličan Angličanka anglický angličtina Brit
scottish: scot scots scotland british / Skot skotský Brit; welsh: wales british / velšský Brit
irish: irishman irishwoman ireland / Ir Irka irský; spanish: spaniard spain / Španěl španělština
danish: dane denmark / Dán dánský dánština; swedish: swede sweden / Švéd švédský švédština
norwegian: norway / Nor norský norština; dutch: dutchman / Holanďan nizozemský
""")

# Free wording: two of these differ only when both are known here.
CAUSES = Synonyms("""
drowning: drowned shipwreck / utonutí utonul utopení utopil utopený
illness: fever plague disease sickness pneumonia cancer consumption cholera typhus infection heart
  stroke / nemoc horečka mor zápal rakovina souchotiny cholera tyfus infarkt mrtvice
poison: venom arsenic / jed otrava otráven otrávení
blade: stabbed knife sword dagger beheaded / nůž meč dýka ubodán probodnut bodnutí sťat
shot: gunshot bullet arrow / zastřelen zastřelení kulka šíp výstřel
fire: burned burnt / oheň požár uhořel upálen; hanging: hanged strangled / oběšen oběšení uškrcen
fall: / pád; crash: collision / autonehoda havárie
""")

NICKNAMES = Synonyms("""
elizabeth: eliza liz lizzie beth betty bess bessie betsy libby / Alžběta Bětka Běta Líza Eliška
margaret: maggie meg peggy madge greta / Markéta Gréta; mary: molly polly maria / Marie Máňa Maruška
catherine: katherine kathryn kate katie kitty kathy / Kateřina Katka Káťa Káča
anne: ann anna annie nan nancy / Anna Anička Andula Anka; eleanor: nell nellie nora ellie
sarah: sally sadie; susan: sue susie / Zuzana Zuzka; dorothy: dot dolly; rebecca: becky
william: will bill billy willie liam / Vilém Vilda; robert: rob bob bobby robbie bert
john: jack johnny jon / Jan Honza Jenda Jeník Honzík; james: jim jimmy jamie / Jakub Kuba
richard: dick rick richie; edward: ed eddie ned ted teddy / Eduard Eda; henry: harry hal hank
charles: charlie chuck / Karel Kája Karlík; thomas: tom tommy / Tomáš Tomík
joseph: joe joey / Josef Pepa Pepík Jožka; michael: mike mick / Michal Míša
anthony: tony / Antonín Tonda Toník; george: georgie / Jiří Jirka; francis: frank / František Franta
alexander: alex sandy sasha / Alexandr Saša; nicholas: nick / Mikuláš Miky; andrew: andy drew
vaclav: / Václav Vašek Venca; ludmila: / Ludmila Lída Lidka; barbara: babs / Barbora Bára
vojtech: / Vojtěch Vojta; jaroslav: / Jaroslav Jarda; miroslav: / Miroslav Mirek
bozena: / Božena Božka; tereza: / Tereza Terka; ondrej: / Ondřej Ondra; jana: / Jana Janička
prague: / Praha; vienna: / Vídeň; london: / Londýn; paris: / Paříž; rome: / Řím
""")

# A town may lie in any of these, and the rules know no geography.
LANDS = Synonyms("""
england: britain uk / Anglie Británie; scotland: britain uk / Skotsko Británie; wales: britain uk
ireland: / Irsko; france: / Francie; germany: / Německo; italy: / Itálie; spain: / Španělsko
austria: / Rakousko; poland: / Polsko; russia: / Rusko; hungary: / Maďarsko Uhry; norway: / Norsko
sweden: / Švédsko; denmark: / Dánsko; greece: / Řecko; portugal: / Portugalsko; ukraine: / Ukrajina
bohemia: czechia / Čechy Česko; moravia: czechia / Morava Česko; slovakia: / Slovensko
america: usa states / Amerika; canada: / Kanada; mexico: / Mexiko; brazil: / Brazílie
india: / Indie; china: / Čína; japan: / Japonsko; egypt: / Egypt; australia: / Austrálie
""")

TITLES = Synonyms("""
honorific: mr mrs ms miss dr doctor captain professor lord madam colonel / pan paní slečna
  doktor kapitán profesor
the: sir lady king queen prince princess duke count old young little aunt uncle saint st father
  mother master late the a an his her their in on at near by from of river city town village unknown
  / král královna princ kníže hrabě starý mladý teta strýc svatý otec matka mistr jeho její
  v ve na u z ze řeka město vesnice neznámý
""")

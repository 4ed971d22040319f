# French for words that come from the record. A word that is not here is quoted as it stands.

# Units
"% per year": "% par an"
LCU per person: monnaie locale par habitant
USD per person: USD par habitant
W per sr per 1000 people: W par sr pour 1 000 habitants
beds per 10000 people: lits pour 10 000 habitants
boardings per person: montées par habitant
cases per 10000 people: cas pour 10 000 habitants
companies per 10000 people: sociétés pour 10 000 habitants
days: jours
deaths per 1000 births: décès pour 1 000 naissances
deaths per 100000 people: décès pour 100 000 habitants
degrees: degrés
dwellings per 10000 people: logements pour 10 000 habitants
employees per 1000 people: agents pour 1 000 habitants
establishments per 1000 people: établissements pour 1 000 habitants
firefighters per 100000 people: pompiers pour 100 000 habitants
households: ménages
index: indice
intersections per km²: carrefours par km²
kg per person per year: kg par habitant et par an
km per km²: km par km²
males per 100 females: hommes pour 100 femmes
m² per person: m² par habitant
m³ per person: m³ par habitant
nW per cm² per sr: nW par cm² et par sr
nights per person: nuitées par habitant
passengers per year: passagers par an
people: habitants
people per establishment: personnes par établissement
people per household: personnes par ménage
people per km: habitants par km
people per km²: habitants par km²
people per room: personnes par pièce
permits per 10000 people: permis pour 10 000 habitants
physicians per 10000 people: médecins pour 10 000 habitants
places per 100000 people: lieux pour 100 000 habitants
places per km²: lieux par km²
pupils per teacher: élèves par enseignant
rank: rang
seats per 100000 people: sièges pour 100 000 habitants
students per 1000 people: étudiants pour 1 000 habitants
tonnes per year: tonnes par an
towns: villes
µg per m³: µg par m³

# Tiers, perimeters and what a row can mix
city: ville
country: pays
reference point: point de référence
provisional disc envelope: enveloppe provisoire (disque)
provisional supplied envelope: enveloppe provisoire fournie
provisional functional envelope: enveloppe fonctionnelle provisoire
frozen disc envelope: enveloppe gelée (disque)
frozen supplied envelope: enveloppe fournie gelée
frozen functional envelope: enveloppe fonctionnelle gelée
periods: périodes
products: produits
tiers: échelons
perimeters: périmètres

# The starter panel
coastal intermediate: ville côtière intermédiaire
intra-national contrast: contraste infranational
pivot corridor: corridor pivot
secondary and industrial centre: centre secondaire et industriel
state-decreed new town: ville nouvelle décrétée par l’État
assembly: assemblée
city district: arrondissement
department: département
governorate: gouvernorat
prefecture: préfecture
provincial city: ville provinciale
region: région
urban area: zone urbaine

# Sources and what a cell waits for
built_up: bâti
gazetteer: répertoire de villes
hunt: recherche dans les publications
a figure from a publication: un chiffre tiré d’une publication

# Headings of a receipt
Earlier: Valeurs antérieures
Years: Années
break in the series: rupture de série
Justified: Justification
Notes: Remarques
Perimeter: Périmètre
Outline: Contour
Waiting for: En attente de

# Outcomes, answers and verdicts
accepted: accepté
isolated: isolé
held: retenu
queued: en attente
failed: échec
frozen: gelé
empty: laissé vide
unfinished: inachevé
confirmatory: confirmatoire
exploratory: exploratoire
accept: accepter
reject: rejeter
request-changes: demander des modifications
confirmed: confirmée
contradicted: contredite
unresolved: non tranchée
not applicable: sans objet
passed: réussi
drift: dérive
rules (no model): règles (sans modèle)
not found: non trouvée
barrier: obstacle
unfetched: non consultée
lead: piste
candidates: chiffres candidats
out of bounds: hors des bornes
out of band: hors de la plage
proxy: chiffre d’un autre échelon
withdrawn: retirée
rejected: offre rejetée

# The roles of models
hunter: chercheur
reviewer: relecteur
arbiter: arbitre
graver: graveur

# Validators
Counts agree by two routes: Les comptes concordent par deux voies
Sentinels keep their values: Les sentinelles gardent leurs valeurs
Values are within bounds: Les valeurs respectent leurs bornes
Lots stay within their orders: Les lots s’en tiennent à leurs ordres
Records follow their schema: Les enregistrements suivent leur schéma
Sources are in the register: Les sources figurent au registre
Values recompute from pinned bytes: Les valeurs se recalculent depuis les fichiers figés
Tables regenerate identically: Les tableaux se régénèrent à l’identique
Commits match the journal: Les commits correspondent au journal
The tree is clean: L’arborescence est propre
Hashes resolve to their bytes: Les empreintes correspondent aux fichiers
Unit, tier, period and floors are admissible: Unité, échelon, période et seuils sont admissibles
Claims in records resolve: Les affirmations des enregistrements se vérifient
Citations hold in their documents: Les citations se retrouvent dans leurs documents
Absences meet their seventeen conditions: Les absences remplissent leurs dix-sept conditions

# Outside comparisons
Its perimeter is its own, and not the envelope.: Son périmètre lui est propre, et n’est pas l’enveloppe.
Its green is whatever stays green for most of the year on satellite images.: >-
  Y est vert ce qui le reste la majeure partie de l’année sur les images satellitaires.
? It counts people within a 400 m walk of open public space, which it finds on plans and images as
  well as in OpenStreetMap.
: Il compte les habitants à 400 m de marche au plus d’un espace public ouvert, repéré sur des plans,
  des images et OpenStreetMap.
? It counts people within a 500 m walk of a stop, or 1 km of a high-capacity one, from its own list
  of stops.
: Il compte les habitants à 500 m de marche au plus d’un arrêt, ou à 1 km d’un arrêt de grande
  capacité, d’après sa propre liste.
The country supplied the figure, and may define it in its own way.: >-
  Le pays a fourni ce chiffre, et peut le définir à sa manière.
The table's row is for a town, and this is not one, so it is not shown.: >-
  La ligne du tableau porte sur une ville, ce que ce lieu n’est pas, et n’est donc pas affichée.
A larger town of the country has this name, so the figure is not shown.: >-
  Une ville plus grande du pays porte ce nom, et le chiffre n’est donc pas affiché.
Several cities of the table match this name, so this may be another's.: >-
  Plusieurs villes du tableau répondent à ce nom, et ce chiffre peut être celui d’une autre.
A smaller town of the country has this name too.: Une ville plus petite du pays porte aussi ce nom.

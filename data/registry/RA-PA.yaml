group: RA-PA
labels: {en: Participation and transparency, fr: Participation et transparence}
indicators:
  - code: RA-PA1
    name: municipal_turnout
    labels: {en: Turnout in municipal elections, fr: Participation aux élections municipales}
    definition: >-
      Ballots cast, blank and spoilt ones included, as a share of registered voters at the first
      round of the latest general election to the municipal council. By-elections and national
      elections do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: registered voters who cast a ballot}
    tiers: [city, district]
    bounds: [0, 100]
    band: [5, 100]
    note: >-
      Voting is compulsory in some countries, Ecuador among them.
    standard: ISO 37120 governance
    terms:
      en: [voter turnout, local election turnout]
      fr: [taux de participation, participation aux élections communales, élections municipales]
      ar: [نسبة المشاركة في الانتخابات, نسبة التصويت, الانتخابات الجماعية]
      pt: [taxa de participação eleitoral, afluência às urnas, eleições autárquicas]
      es: [participación electoral, sufragantes, elecciones seccionales]
      vi: [tỷ lệ cử tri đi bầu, cử tri tham gia bỏ phiếu]
      id: [partisipasi pemilih]
    tables:
      topic:
        - en: election, local elections, municipal elections, voters
          fr: élections, communales, municipales, électeurs
          es: elecciones, seccionales, electores
          pt: eleições, autárquicas, eleitores
          ar: الانتخابات, الناخبون
          vi: bầu cử, cử tri
          id: pemilu, pemilihan, pemilih
      printed:
        - en: voter turnout, turnout, poll percentage
          fr: taux de participation électorale, participation aux élections
          es: participación electoral, porcentaje de participación electoral
          pt: taxa de comparecimento, afluência às urnas, participação eleitoral
          ar: نسبة التصويت, نسبة المشاركة في الانتخابات, نسبة الإقبال
          vi: tỷ lệ cử tri đi bầu
          id: partisipasi pemilih, tingkat partisipasi pemilih
      numerator:
        named:
          - en: votes cast, total votes cast, ballots cast, voted, votes polled
            fr: votants, nombre de votants
            es: sufragantes, votos emitidos, total de votos, votación total
            pt: votantes, comparecimento, total de votos
            ar: المصوتون, عدد المصوتين, المقترعون
            vi: cử tri đi bầu, cử tri đã bỏ phiếu
            id: pengguna hak pilih, suara sah dan tidak sah
        add:
          - en: valid votes, rejected ballots, spoilt votes, blank votes
            fr: suffrages exprimés, bulletins nuls, bulletins blancs
            es: votos válidos, votos nulos, votos en blanco
            pt: votos válidos, votos nulos, votos em branco
            ar: الأصوات الصحيحة, الأصوات الملغاة, الأوراق البيضاء
            vi: phiếu hợp lệ, phiếu không hợp lệ
            id: suara sah, suara tidak sah
      denominator:
        named:
          - en: registered voters, electorate, electors
            fr: inscrits, électeurs inscrits
            es: electores, electores hábiles, padrón electoral, lista nominal, potencial electoral
            pt: inscritos, eleitores inscritos, eleitores aptos, eleitorado
            ar: المسجلون, الناخبون المسجلون, المقيدون
            vi: tổng số cử tri, cử tri trong danh sách
            id: daftar pemilih tetap, DPT, pemilih terdaftar
      others:
        - en: abstentions, did not vote
          fr: abstentions
          es: ausentismo, abstención
          pt: abstenções, abstenção
          ar: الممتنعون
          vi: không đi bầu
          id: golput, tidak memilih
      never: [national_elections]

  - code: RA-PA2
    name: women_council_share
    labels: {en: Women's share of council seats, fr: Part des femmes au conseil municipal}
    definition: >-
      Elected seats on the municipal council held by women, reserved seats included, as a share of
      all elected seats filled at the latest general election. Appointed members and substitutes
      are left out of both.
    unit: "%"
    kind: share
    formula: 100 * women / seats
    raw:
      women: {unit: seats, about: elected seats held by women}
      seats: {unit: seats, about: all elected seats filled}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 70]
    standard: SDG 5.5.1(b); ISO 37120 governance
    terms:
      en: [women councillors, female assembly members, seats held by women]
      fr: [femmes élues, conseillères municipales, sièges occupés par des femmes]
      ar: [النساء المنتخبات, مقاعد النساء, تمثيل المرأة في المجالس المحلية]
      pt: [mulheres na assembleia municipal, mulheres eleitas]
      es: [concejalas, mujeres electas]
      vi: [nữ đại biểu hội đồng nhân dân, tỷ lệ đại biểu nữ]
      id: [anggota DPRD perempuan, keterwakilan perempuan]
    tables:
      topic: [council]
      printed:
        - en: share of women councillors, seats held by women, percentage of female councillors
          fr: part des femmes élues, proportion de conseillères, sièges occupés par des femmes
          es: porcentaje de concejalas, porcentaje de regidoras, escaños ocupados por mujeres
          pt: percentagem de mulheres eleitas, proporção de vereadoras
          ar: نسبة النساء في المجلس, نسبة تمثيل المرأة
          vi: tỷ lệ nữ đại biểu hội đồng nhân dân, tỷ lệ đại biểu nữ
          id: keterwakilan perempuan di DPRD, keterlibatan perempuan di parlemen
      numerator:
        raw: women
        named: [females]
      denominator:
        raw: seats
        named: [seats, total]
      others: [males]
      never:
        - national_elections
        - candidates
        - people
        - en: appointed, staff, voters
          fr: nommés, personnel, électeurs
          es: designados, personal, electores
          pt: nomeados, funcionários, eleitores
          ar: المعينون, الموظفون, الناخبون
          vi: công chức, cử tri
          id: diangkat, pegawai, pemilih

  - code: RA-PA3
    name: participatory_budget_share
    labels: {en: Participatory budget, fr: Part du budget participatif}
    definition: >-
      Funds that residents allocate through a formal participatory budgeting process, as a share
      of total expenditure in the municipality's initial budget for the same fiscal year. Hearings
      that only advise do not count.
    unit: "%"
    kind: share
    formula: 100 * participatory / budget
    raw:
      participatory: {unit: LCU, about: funds allocated by participatory budgeting}
      budget: {unit: LCU, about: total expenditure in the initial approved budget}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 50]
    standard: SDG 11.3.2 (related)
    terms:
      en: [participatory budget, participatory budgeting]
      fr: [budget participatif, enveloppe du budget participatif]
      ar: [الميزانية التشاركية, الموازنة التشاركية]
      pt: [orçamento participativo, orçamentação participativa]
      es: [presupuesto participativo, monto del presupuesto participativo]
      vi: [ngân sách có sự tham gia, lập ngân sách có sự tham gia của người dân]
      id: [anggaran partisipatif, pagu musrenbang]
    tables:
      numerator:
        raw: participatory
        named:
          - en: participatory budget, participatory budgeting
            fr: budget participatif
            es: presupuesto participativo
            pt: orçamento participativo
            ar: الميزانية التشاركية, الموازنة التشاركية
            vi: ngân sách có sự tham gia
            id: anggaran partisipatif, pagu musrenbang
        prefer: [budgeted]
      denominator:
        raw: budget
        named: [expenditure, whole_budget]
        prefer: [budgeted]
        never: [actual, revised, forecast]

  - code: RA-PA4
    name: open_tender_share
    labels: {en: Contracts awarded by open tender, fr: Marchés passés par appel d'offres ouvert}
    definition: >-
      The value of contracts that the municipality awarded through publicly advertised tenders
      open to any bidder, as a share of the value of all its contracts for works, goods and
      services awarded in the same fiscal year. Restricted tenders, quotations and direct awards
      count only in the total.
    unit: "%"
    kind: share
    formula: 100 * tendered / awarded
    raw:
      tendered: {unit: LCU, about: value of contracts awarded by open tender}
      awarded: {unit: LCU, about: value of all contracts awarded}
    tiers: [city, district]
    bounds: [0, 100]
    band: [5, 100]
    terms:
      en: [open tender, national competitive tendering, contracts awarded]
      fr: [appel d'offres ouvert, marchés attribués, mode de passation]
      ar: [طلب عروض مفتوح, المناقصة العامة, الصفقات العمومية]
      pt: [concurso público, contratos adjudicados, modalidade de contratação]
      es: [licitación, subasta inversa, monto adjudicado]
      vi: [đấu thầu rộng rãi, giá trúng thầu]
      id: [nilai tender, pengadaan barang dan jasa]
    tables:
      topic:
        - en: procurement, contracts awarded, tenders
          fr: marchés publics, passation des marchés, marchés attribués
          es: contratación pública, adjudicaciones, compras públicas
          pt: contratação pública, licitações, contratos adjudicados
          ar: الصفقات العمومية, المناقصات, المشتريات الحكومية
          vi: đấu thầu, lựa chọn nhà thầu
          id: pengadaan, pengadaan barang dan jasa
      numerator:
        raw: tendered
        add:
          - en: open tender, open bidding, public bidding, national competitive tender,
              international competitive tender
            fr: appel d'offres ouvert
            es: licitación pública, concurso público, subasta inversa
            pt: concurso público, concorrência, pregão
            ar: طلب عروض مفتوح, مناقصة عامة
            vi: đấu thầu rộng rãi
            id: tender, tender cepat, lelang umum
      denominator:
        raw: awarded
        named: [total]
      others:
        - remainder
        - en: restricted tender, request for quotations, single source, direct procurement
          fr: appel d'offres restreint, gré à gré, entente directe, bon de commande,
            demande de cotation
          es: adjudicación directa, contratación directa, invitación restringida, ínfima cuantía,
            menor cuantía
          pt: ajuste directo, dispensa, inexigibilidade, convite, concurso limitado
          ar: مناقصة محدودة, الأمر المباشر, سندات الطلب
          vi: chỉ định thầu, đấu thầu hạn chế, mua sắm trực tiếp
          id: penunjukan langsung, pengadaan langsung, e-purchasing
      never:
        - en: number of contracts, number of tenders
          fr: nombre de marchés
          es: número de contratos, número de procesos
          pt: número de contratos
          ar: عدد الصفقات
          vi: số gói thầu
          id: jumlah paket

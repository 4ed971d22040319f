group: RA-GT
labels: {en: Territorial governance, fr: Gouvernance territoriale}
indicators:
  - code: RA-GT1
    name: municipal_staff
    labels: {en: Municipal staff, fr: Personnel municipal}
    definition: >-
      People on the payroll of the municipality that governs the city, permanent or on contract,
      by head count at the end of the year, per 1,000 census residents. Councillors, day labourers
      and the staff of utilities and contractors are left out.
    unit: employees per 1000 people
    kind: rate
    formula: 1000 * staff / people
    raw:
      staff: {unit: employees, about: head count of municipal staff}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city, district]
    bounds: [0, 1000]
    band: [0.1, 40]
    note: >-
      It depends on which services the law gives to municipalities and which are contracted out.
    terms:
      en: [municipal staff, staff strength, municipal employees]
      fr: [effectif du personnel communal, agents municipaux, fonctionnaires communaux]
      ar: [موظفو الجماعة, عدد الموظفين, العاملون بالإدارة المحلية]
      pt: [funcionários municipais, funcionários e agentes, efectivo de pessoal]
      es: [servidores municipales, personal municipal, número de servidores]
      vi: [cán bộ công chức, số lượng công chức, biên chế]
      id: [jumlah pegawai negeri sipil, aparatur sipil negara]
    tables:
      printed:
        - en: municipal employees per 1000, staff per 1000 residents
          fr: agents pour 1000 habitants
          es: empleados municipales por cada 1000 habitantes
          pt: servidores por 1000 habitantes, funcionários por mil habitantes
          ar: موظف لكل 1000 نسمة
          vi: công chức trên 1000 dân
          id: pegawai per 1000 penduduk
      numerator:
        raw: staff
        named: [municipal_staff]
      never:
        - payroll
        - establishments
        - en: vacant posts, hospital, teachers, trained, health, directorate, sub-programme
          fr: postes vacants, hôpital, enseignants, formés
          es: vacantes, hospital, docentes, capacitados, personal ocupado
          pt: vagas, hospital, professores, capacitados
          ar: الوظائف الشاغرة, مستشفى, المعلمون, المتدربون
          vi: bệnh viện, giáo viên, được bồi dưỡng
          id: formasi, rumah sakit, guru, pensiun

  - code: RA-GT2
    name: senior_staff_share
    labels:
      en: Managers and professionals in municipal staff
      fr: Taux d'encadrement du personnel municipal
    definition: >-
      Municipal staff in management posts or in grades that require a university degree, as a
      share of all permanent and contract staff at the end of the same year. Councillors and day
      labourers are left out of both.
    unit: "%"
    kind: share
    formula: 100 * senior / staff
    raw:
      senior: {unit: employees, about: staff in management posts or graduate grades}
      staff: {unit: employees, about: head count of municipal staff}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 95]
    terms:
      en: [senior staff, professional staff, staff by grade]
      fr: [taux d'encadrement, cadres supérieurs, agents de catégorie A]
      ar: [نسبة التأطير, الأطر العليا, الوظائف التخصصية]
      pt: [técnicos superiores, funcionários com nível superior]
      es: [personal directivo y profesional, servidores por grupo ocupacional]
      vi: [công chức có trình độ đại học, ngạch chuyên viên]
      id: [pegawai menurut golongan, pegawai menurut jabatan]
    tables:
      topic: [municipal_staff]
      printed:
        - en: share of senior staff, share of professional staff
          fr: taux d'encadrement du personnel, part des cadres
          es: nivel de profesionalización del personal, porcentaje de personal profesional
          pt: percentagem de técnicos superiores, proporção de servidores com nível superior
          ar: نسبة التأطير
          vi: tỷ lệ công chức có trình độ đại học trở lên
          id: persentase PNS berpendidikan sarjana
      numerator:
        raw: senior
        add:
          - en: senior staff, managers, senior management, professionals
            fr: cadres supérieurs, catégorie A, personnel de direction
            es: directivos, funcionarios y directivos, profesionales
            pt: dirigentes, técnicos superiores, nível superior, ensino superior, pós-graduação
            ar: الأطر العليا, الإدارة العليا, الوظائف التخصصية
            vi: chuyên viên, chuyên viên chính, chuyên viên cao cấp
            id: golongan III, golongan IV
      denominator:
        raw: staff
        named: [municipal_staff, total]
      others:
        - remainder
        - en: junior staff, clerks, technicians, elementary occupations
          fr: agents de maîtrise, agents d'exécution, catégorie B, catégorie C
          es: técnicos, administrativos, auxiliares, obreros
          pt: técnicos médios, assistentes, auxiliares, operários
          ar: أعوان التنفيذ, الوظائف المكتبية, الخدمات المعاونة
          vi: cán sự, nhân viên
          id: golongan I, golongan II
      never: [payroll]

  - code: RA-GT3
    name: councillor_density
    labels: {en: Councillors per resident, fr: Conseillers municipaux par habitant}
    definition: >-
      Voting seats on the municipal council, elected or appointed, as fixed for the current term,
      per 100,000 census residents. Vacant seats count; substitutes and members without a vote do
      not.
    unit: seats per 100000 people
    kind: ratio
    formula: 100000 * seats / people
    raw:
      seats: {unit: seats, about: voting seats on the municipal council}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city, district]
    bounds: [0, 100000]
    band: [0.5, 500]
    standard: ISO 37120 governance
    terms:
      en: [council seats, assembly members, number of councillors]
      fr: [nombre de sièges, conseillers municipaux, membres du conseil communal]
      ar: [عدد المقاعد, أعضاء المجلس الجماعي, أعضاء المجلس المحلي]
      pt: [membros da assembleia municipal, número de mandatos]
      es: [número de concejales, integrantes del concejo municipal]
      vi: [đại biểu hội đồng nhân dân, số đại biểu được bầu]
      id: [jumlah anggota DPRD, jumlah kursi]
    tables:
      topic: [council]
      numerator:
        raw: seats
        named: [seats]
        add:
          - en: elected members, appointed members, government appointees, ward councillors,
              proportional councillors
            fr: conseillers élus, conseillers nommés
            es: concejales urbanos, concejales rurales, regidores de mayoría relativa,
              regidores de representación proporcional
            pt: membros eleitos, membros nomeados
            ar: الأعضاء المنتخبون, الأعضاء المعينون
            vi: đại biểu trúng cử
            id: anggota terpilih, anggota diangkat
      never: [national_elections, candidates]

  - code: RA-GT4
    name: jurisdiction_area
    labels: {en: Area of the jurisdiction, fr: Superficie du ressort municipal}
    definition: >-
      The official area within the legal boundary of the municipality or new-town authority that
      governs the city, rural land and inland water included, at the latest date published. For a
      city of several municipalities it is their sum.
    unit: km²
    kind: count
    formula: area
    raw:
      area: {unit: km², about: official area within the legal boundary}
    tiers: [city, district]
    bounds: [0, 200000]
    band: [2, 10000]
    standard: ISO 37120 profile
    terms:
      en: [land area, total area, surface area]
      fr: [superficie, superficie de la commune]
      ar: [المساحة الكلية, مساحة الجماعة, المساحة الإجمالية]
      pt: [superfície, área do município]
      es: [superficie, extensión territorial]
      vi: [diện tích, diện tích tự nhiên]
      id: [luas wilayah, luas daerah]
    tables:
      printed:
        - en: area, land area, total area, surface area, area sq km, area km2, land size,
            geographical area, covers km2, extends over km2
          fr: superficie, superficie totale, surface km2, étend sur km2, couvre km2
          es: superficie, extensión territorial, área km2, superficie total, área total, abarca km2
          pt: superfície, área territorial, área da unidade territorial, área km2, área total,
            ocupa km2
          ar: المساحة, المساحة الكلية, المساحة الإجمالية
          vi: diện tích, diện tích tự nhiên, tổng diện tích
          id: luas wilayah, luas daerah, luas km2, luas total
      never:
        - en: urban area, rural area, built-up, floor area, cultivated, planted, harvested, forest,
            irrigated, per km2
          fr: bâtie, habitable, cultivée, agricole, forêt, irriguée
          es: construida, sembrada, cosechada, agrícola, bosque, área verde, área urbana,
            área rural
          pt: construída, urbanizada, plantada, colhida, cultivada, floresta, área urbana,
            área rural
          ar: المأهولة, المبنية, المزروعة, المحصولية, الغابات
          vi: diện tích sàn, gieo trồng, nông nghiệp, rừng
          id: luas lantai, luas panen, sawah, hutan

  - code: RA-GT6
    name: birth_registration
    labels: {en: Birth registration, fr: Enregistrement des naissances}
    definition: >-
      Resident children under five whose birth is registered with the civil authority, whether or
      not they hold a certificate, as a share of all resident children under five, from the latest
      census or household survey.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: children under five with a registered birth}
    tiers: [city, district]
    bounds: [0, 100]
    band: [15, 100]
    standard: SDG 16.9.1
    terms:
      en: [birth registration, births registered]
      fr: [enregistrement des naissances, déclaration à l'état civil]
      ar: [تسجيل المواليد, التسجيل في الحالة المدنية]
      pt: [registo de nascimento, crianças registadas]
      es: [inscripción de nacimiento, inscritos en el registro civil]
      vi: [đăng ký khai sinh, tỷ lệ trẻ em được đăng ký khai sinh]
      id: [akta kelahiran]
    tables:
      topic:
        - en: birth registration, birth certificate, births registered
          fr: enregistrement des naissances, acte de naissance, état civil
          es: registro de nacimiento, inscripción de nacimiento, acta de nacimiento, registro civil
          pt: registo de nascimento, registro de nascimento, certidão de nascimento
          ar: تسجيل المواليد, شهادة الميلاد, الحالة المدنية
          vi: đăng ký khai sinh, giấy khai sinh
          id: akta kelahiran, pencatatan kelahiran
      printed:
        - en: birth registration rate, children whose births are registered,
            total children registered
          fr: taux d'enregistrement des naissances, enfants dont la naissance est enregistrée
          es: niños con nacimiento registrado, cobertura del registro de nacimientos
          pt: crianças com registo de nascimento, taxa de registo de nascimento
          ar: نسبة تسجيل المواليد, نسبة الأطفال المسجلين عند الولادة
          vi: tỷ lệ trẻ em được đăng ký khai sinh
          id: persentase anak yang memiliki akta kelahiran, cakupan akta kelahiran
      numerator:
        named:
          - having
          - en: registered, total registered
            fr: enregistrés, déclarés
            es: registrados, inscritos
            pt: registadas, registrados
            ar: مسجل, المسجلون
            vi: đã đăng ký khai sinh
            id: tercatat, memiliki akta
        add:
          - en: has birth certificate, registered without certificate
            fr: avec acte de naissance, enregistré sans acte
            es: con acta, registrado sin acta
            pt: com certidão, registada sem certidão
            ar: لديه شهادة ميلاد, مسجل بدون شهادة
            vi: có giấy khai sinh
            id: dapat ditunjukkan, tidak dapat ditunjukkan
      denominator:
        named: [total]
      others:
        - lacking
        - remainder
        - en: not registered, unregistered
          fr: non enregistrés, non déclarés
          es: no registrados, no inscritos
          pt: não registadas, sem registro
          ar: غير مسجل
          vi: chưa đăng ký khai sinh
          id: tidak tercatat, tidak memiliki akta
      ages: [0, 4]

group: ULV-PS
labels: {en: Local services, fr: Services de proximité}
indicators:
  - code: ULV-PS1
    name: hospital_beds
    labels: {en: Hospital beds, fr: Lits d'hôpital}
    definition: >-
      In-patient beds in service at the public and private hospitals and clinics in the city at
      the end of the year, per 10,000 census residents. Planned beds, day places and cots for
      healthy newborns are left out.
    unit: beds per 10000 people
    kind: ratio
    formula: 10000 * beds / people
    raw:
      beds: {unit: beds, about: in-patient beds in service}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 10000]
    band: [0.5, 250]
    note: >-
      A regional hospital serves people from beyond the city, which raises the value.
    standard: ISO 37120 health
    terms:
      en: [hospital beds, number of beds, bed capacity]
      fr: [lits d'hôpital, capacité litière, nombre de lits]
      ar: [عدد الأسرّة بالمستشفيات, أسرة المستشفيات, الطاقة السريرية]
      pt: [camas hospitalares, número de camas]
      es: [camas hospitalarias, camas disponibles]
      vi: [giường bệnh, số giường bệnh]
      id: [tempat tidur rumah sakit]
    tables:
      topic:
        - en: hospital, health, health facilities, inpatient
          fr: hôpital, hôpitaux, santé, hospitalier, sanitaire
          es: hospital, salud, hospitalarias
          pt: hospital, hospitais, saúde, unidades sanitárias, internação
          ar: مستشفيات, الصحة, الصحية
          vi: bệnh viện, y tế, giường bệnh
          id: rumah sakit, kesehatan, rawat inap
      printed:
        - en: hospital beds per 10000, beds per 10000
          fr: lits pour 10000 habitants
          es: camas por 10000 habitantes, camas por cada 10000
          pt: leitos por 10000 habitantes, camas por 10000 habitantes
          ar: سرير لكل 10000, الأسرة لكل 10000 نسمة
          vi: giường bệnh trên 10000 dân, giường bệnh/vạn dân
          id: tempat tidur per 10000 penduduk
      numerator:
        raw: beds
        named:
          - en: beds, hospital beds, number of beds, bed capacity, inpatient beds
            fr: lits, nombre de lits, capacité litière, lits fonctionnels
            es: camas, camas hospitalarias, camas disponibles, camas censables
            pt: leitos, leitos de internação, camas, camas hospitalares
            ar: عدد الأسرة, أسرة المستشفيات, سرير, الطاقة السريرية
            vi: giường bệnh, số giường, giường thực kê
            id: tempat tidur, jumlah tempat tidur
      never:
        - en: occupancy, bed days, intensive care, maternity, population per bed, bed nets
          fr: taux d'occupation, journées, réanimation, maternité, habitants par lit
          es: ocupación, días cama, cuidados intensivos, maternidad, habitantes por cama
          pt: ocupação, UTI, maternidade, habitantes por cama
          ar: إشغال, العناية المركزة, نسمة لكل سرير
          vi: công suất sử dụng, giường kế hoạch
          id: BOR, ICU, tingkat hunian

  - code: ULV-PS2
    name: physician_density
    labels: {en: Physicians, fr: Médecins}
    definition: >-
      General and specialist medical doctors whose main practice, public or private, is in the
      city, by head count at the end of the year, per 10,000 census residents. Dentists,
      pharmacists, medical assistants and students are left out.
    unit: physicians per 10000 people
    kind: ratio
    formula: 10000 * physicians / people
    raw:
      physicians: {unit: physicians, about: practising medical doctors}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 10000]
    band: [0.2, 120]
    standard: SDG 3.c.1; ISO 37120 health
    terms:
      en: [physicians, medical doctors, number of doctors]
      fr: [médecins, nombre de médecins]
      ar: [عدد الأطباء, الأطباء البشريون]
      pt: [médicos, número de médicos]
      es: [médicos, número de médicos]
      vi: [bác sĩ, số bác sỹ]
      id: [jumlah dokter]
    tables:
      printed:
        - en: physicians per 10000, doctors per 10000
          fr: médecins pour 10000 habitants
          es: médicos por 10000 habitantes, médicos por cada 10000
          pt: médicos por 10000 habitantes
          ar: طبيب لكل 10000, الأطباء لكل 10000 نسمة
          vi: bác sĩ trên 10000 dân, bác sĩ/vạn dân, bác sỹ/vạn dân
          id: dokter per 10000 penduduk
      numerator:
        raw: physicians
        named:
          - en: physicians, doctors, medical doctors, medical officers
            fr: médecins, nombre de médecins, total médecins
            es: médicos, número de médicos, total de médicos
            pt: médicos, número de médicos, total de médicos
            ar: الأطباء, عدد الأطباء, أطباء بشريون
            vi: bác sĩ, bác sỹ
            id: dokter, jumlah dokter
        add:
          - en: general practitioners, medical specialists, specialist doctors
            fr: médecins généralistes, médecins spécialistes
            es: médicos generales, médicos especialistas, médicos residentes
            pt: médicos de clínica geral, médicos generalistas, médicos especialistas
            ar: طبيب عام, أطباء أخصائيون, أطباء اختصاصيون
            vi: bác sĩ đa khoa, bác sĩ chuyên khoa
            id: dokter umum, dokter spesialis
      never:
        - en: dental, dentists, veterinary, consultations, population per doctor,
            doctor patient ratio
          fr: dentistes, vétérinaires, consultations, habitants par médecin
          es: odontólogos, veterinarios, consultas, centros médicos, habitantes por médico
          pt: dentistas, veterinários, consultas, postos médicos, habitantes por médico
          ar: أسنان, بيطريون, نسمة لكل طبيب
          vi: nha sĩ, thú y, trạm y tế có bác sĩ
          id: dokter gigi, dokter hewan, kunjungan

  - code: ULV-PS3
    name: primary_pupil_teacher_ratio
    labels: {en: Pupils per primary teacher, fr: Élèves par enseignant au primaire}
    definition: >-
      Pupils enrolled in public and private primary schools (ISCED 2011 level 1), divided by the
      head count of teachers at that level in the same school year. Pre-school classes and staff
      who do not teach are left out.
    unit: pupils per teacher
    kind: ratio
    formula: pupils / teachers
    raw:
      pupils: {unit: pupils, about: pupils enrolled in primary school}
      teachers: {unit: teachers, about: teachers in primary school}
    tiers: [city, district]
    bounds: [0, 1000]
    band: [8, 100]
    standard: ISO 37120 education
    terms:
      en: [pupil-teacher ratio, primary enrolment, primary teachers]
      fr: [ratio élèves-maître, élèves du primaire, enseignants du primaire]
      ar: [عدد التلاميذ لكل مدرس, تلاميذ المرحلة الابتدائية, مدرسو المرحلة الابتدائية]
      pt: [rácio alunos por professor, alunos do ensino primário, professores do ensino primário]
      es: [estudiantes por docente, estudiantes de educación básica, docentes de educación básica]
      vi: [số học sinh bình quân một giáo viên, học sinh tiểu học, giáo viên tiểu học]
      id: [rasio murid-guru sekolah dasar]
    tables:
      topic:
        - en: primary, primary school, elementary
          fr: primaire, élémentaire
          es: primaria, educación primaria
          pt: primário, ensino primário, anos iniciais, EP1
          ar: الابتدائي, الابتدائية
          vi: tiểu học
          id: sekolah dasar, SD
      printed:
        - en: primary pupil-teacher ratio, pupil-teacher ratio in primary, PTR primary, primary PTR
          fr: ratio élèves/maître au primaire, élèves par enseignant au primaire
          es: alumnos por docente en primaria, alumnos por maestro en primaria
          pt: rácio alunos/professor no ensino primário, alunos por professor no ensino primário
          ar: تلميذ لكل معلم في الابتدائي, نصيب المدرس من التلاميذ في الابتدائي
          vi: học sinh tiểu học bình quân một giáo viên
          id: rasio murid-guru SD, rasio murid-guru sekolah dasar
      numerator:
        raw: pupils
        named:
          - en: pupils, students, learners, enrolment, enrollment
            fr: élèves, effectif des élèves, effectifs scolarisés
            es: alumnos, estudiantes, matrícula
            pt: alunos, matrículas, alunos matriculados
            ar: التلاميذ, عدد التلاميذ, الطلاب, الطلبة
            vi: học sinh, số học sinh
            id: murid, siswa, peserta didik
      denominator:
        raw: teachers
        named:
          - en: teachers, teaching staff, educators
            fr: enseignants, maîtres, instituteurs, personnel enseignant
            es: docentes, maestros, profesores
            pt: professores, docentes
            ar: المعلمون, المعلمين, المدرسون, المدرسين, هيئة التدريس
            vi: giáo viên, số giáo viên
            id: guru, jumlah guru
      never:
        - en: pre-primary, kindergarten, trained teachers, repeaters, enrolment rate
          fr: préscolaire, pré-primaire, redoublants, taux de scolarisation
          es: preprimaria, preescolar, repitentes, tasa de matrícula
          pt: pré-primário, pré-escolar, repetentes, taxa de escolarização
          ar: قبل الابتدائي, رياض الأطفال, الراسبون, معدل القيد
          vi: mầm non, mẫu giáo, lưu ban
          id: taman kanak-kanak, PAUD, mengulang
